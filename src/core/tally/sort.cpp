#include "core/tally/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/tally/sort_few.hpp"

namespace pdr {
namespace {

using Keys = std::span<std::int64_t>;

// vqsort cannot be interrupted, so it gets no more than a tenth of a second's work.
constexpr std::size_t kMostAtOnce = 6'000'000;

void vector_sort(Keys keys) {
#if HWY_MAJOR == 1 && HWY_MINOR == 0 && HWY_PATCH < 5
  static const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
#else
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending());
#endif
}

// Moves the keys that pass the test to the front, without a branch, and counts them.
template <class Test>
std::size_t partition(Keys keys, Test test) {
  std::size_t passed = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::int64_t key = keys[i];
    keys[i] = keys[passed];
    keys[passed] = key;
    passed += test(key) ? 1 : 0;
    poll_at(i);
  }
  return passed;
}

std::int64_t sampled_median(Keys keys) {
  std::array<std::int64_t, 255> sample{};
  for (std::size_t i = 0; i < sample.size(); ++i) {
    sample[i] = keys[i * 0x9E3779B97F4A7C15 % keys.size()];
  }
  std::ranges::nth_element(sample, sample.begin() + sample.size() / 2);
  return sample[sample.size() / 2];
}

void sort_keys(Keys keys) {
  while (keys.size() > kMostAtOnce) {
    const std::int64_t pivot = sampled_median(keys);
    std::size_t done = partition(keys, [=](std::int64_t key) { return key < pivot; });
    sort_keys(keys.first(done));
    if (done == 0) done = partition(keys, [=](std::int64_t key) { return key == pivot; });
    keys = keys.subspan(done);
  }
  if (keys.size() <= kMostForSortFew) {
    sort_few(keys);
  } else {
    poll();
    vector_sort(keys);
  }
}

// Each entry holds an index in its low bits, and gets as much of its value's key as fits above
// them. A plain sort of the entries then leaves only short runs to be told apart by the rest.
void sort_entries(Keys entries, Doubles values, int index_bits) {
  const std::int64_t index_mask = (std::int64_t{1} << index_bits) - 1;
  const auto key = [&](std::int64_t entry) { return ordered_key(values[entry & index_mask]); };

  std::uint64_t lowest = UINT64_MAX;
  std::uint64_t highest = 0;
  for (const std::int64_t entry : entries) {
    lowest = std::min(lowest, key(entry));
    highest = std::max(highest, key(entry));
  }
  if (lowest >= highest) return;
  const int lost = std::max(0, index_bits + 1 - std::countl_zero(highest - lowest));
  for (std::int64_t& entry : entries) {
    const auto prefix = static_cast<std::int64_t>((key(entry) - lowest) >> lost);
    entry = prefix << index_bits | (entry & index_mask);
  }
  sort_keys(entries);
  if (lost == 0) return;

  for (std::size_t first = 0, i = 1; i <= entries.size(); ++i) {
    poll_at(i);
    if (i < entries.size() && (entries[i] ^ entries[first]) <= index_mask) continue;
    if (i - first > 1) sort_entries(entries.subspan(first, i - first), values, index_bits);
    first = i;
  }
}

}  // namespace

// The bits are sorted as integers, because Highway 1.0's float sort mishandles subnormals and
// infinities. That leaves the negative numbers first, but backwards.
void sort_values(std::span<double> values) {
  sort_keys({reinterpret_cast<std::int64_t*>(values.data()), values.size()});
  std::reverse(values.begin(),
               std::ranges::partition_point(values, [](double x) { return std::signbit(x); }));
}

Vector<Index> ascending_order(Doubles values) {
  const int index_bits = 64 - std::countl_zero(std::uint64_t{values.size()});
  Vector<std::int64_t> entries(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    entries[i] = static_cast<std::int64_t>(i);
    poll_at(i);
  }
  sort_entries(entries, values, index_bits);

  Vector<Index> order(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    order[i] = static_cast<Index>(entries[i] & ((std::int64_t{1} << index_bits) - 1));
    poll_at(i);
  }
  return order;
}

}  // namespace pdr
