#include "core/tally/sort_few.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tally/sort_few.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pdr::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Both arrays have room for kMostForSortFew.
void count_smaller(const std::int64_t* keys, std::size_t size, std::int64_t* counts) {
  const hn::CappedTag<std::int64_t, 8> tag;
  const std::size_t step = hn::Lanes(tag);
  for (std::size_t i = 0; i < size; i += 2 * step) {
    const auto first = hn::LoadU(tag, keys + i);
    const auto second = hn::LoadU(tag, keys + i + step);
    auto below_first = hn::Zero(tag);
    auto below_second = hn::Zero(tag);
    for (std::size_t j = 0; j < size; ++j) {
      const auto other = hn::Set(tag, keys[j]);
      below_first = hn::Sub(below_first, hn::VecFromMask(tag, hn::Lt(other, first)));
      below_second = hn::Sub(below_second, hn::VecFromMask(tag, hn::Lt(other, second)));
    }
    hn::StoreU(below_first, tag, counts + i);
    hn::StoreU(below_second, tag, counts + i + step);
  }
}

}  // namespace pdr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr {

HWY_EXPORT(count_smaller);

void sort_few(std::span<std::int64_t> keys) {
  if (keys.size() < 2) return;
  std::array<std::int64_t, kMostForSortFew> unsorted{};
  std::array<std::int64_t, kMostForSortFew> places;
  std::array<std::uint8_t, kMostForSortFew> equals_placed{};
  std::ranges::copy(keys, unsorted.begin());
  HWY_DYNAMIC_DISPATCH(count_smaller)(unsorted.data(), keys.size(), places.data());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[places[i] + equals_placed[places[i]]++] = unsorted[i];
  }
}

}  // namespace pdr
#endif
