#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace pdr {

constexpr std::size_t kMostForSortFew = 128;

// Places each key by counting the smaller ones. That is quadratic, but in vectors and with no
// branch to mispredict it beats other sorts on a small group.
void sort_few(std::span<std::int64_t> keys);

}  // namespace pdr
