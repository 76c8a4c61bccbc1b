#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "core/base/memory.hpp"

namespace pdr {

// A position in an array of values. The limit on distinct values keeps it within 32 bits.
using Index = std::uint32_t;

// An integer that sorts as the number does.
inline std::uint64_t ordered_key(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number);
  return bits >> 63 != 0 ? ~bits : bits | std::uint64_t{1} << 63;
}

inline double from_ordered_key(std::uint64_t key) {
  return std::bit_cast<double>(key >> 63 != 0 ? key & ~(std::uint64_t{1} << 63) : ~key);
}

// Both can be cancelled. Only ascending_order() takes NaN, which goes to one end.
void sort_values(std::span<double> values);
Vector<Index> ascending_order(Doubles values);

// std::sort, which can be cancelled.
template <class Range, class Less>
void sort_polling(Range&& range, Less less) {
  std::size_t steps = 0;
  std::sort(range.begin(), range.end(), [&](const auto& a, const auto& b) {
    poll_at(++steps);
    return less(a, b);
  });
}

// For step i of a loop over values[order[i]], so that its waits for memory overlap. GCC drops the
// call to a function that only prefetches, unless it is inlined.
template <class Values>
[[gnu::always_inline]] inline void fetch_ahead(const Values& values, std::span<const Index> order,
                                               std::size_t i) {
  constexpr std::size_t kAhead = 32;
  if (i + kAhead < order.size() && order[i + kAhead] < values.size()) {
    __builtin_prefetch(&values[order[i + kAhead]]);
  }
}

}  // namespace pdr
