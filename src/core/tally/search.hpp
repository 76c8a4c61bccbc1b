// Searches of sorted numbers that take no unpredictable branch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "core/base/memory.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

// How many of the sorted values are less than x.
inline std::size_t count_below(Doubles sorted, double x) {
  if (sorted.empty()) return 0;
  std::size_t first = 0;
  std::size_t size = sorted.size();
  // Seven probes at a time while they may miss the cache, so that their waits overlap.
  for (; size >= 64; size -= 7 * (size / 8)) {
    const double* probe = &sorted[first] + size / 8 - 1;
    std::size_t passed = 0;
#pragma GCC unroll 7
    for (std::size_t k = 0; k < 7; ++k)
      passed += static_cast<std::size_t>(probe[k * (size / 8)] < x);
    first += passed * (size / 8);
  }
  for (; size > 1; size -= size / 2) {
    first += static_cast<std::size_t>(sorted[first + size / 2 - 1] < x) * (size / 2);
  }
  return first + static_cast<std::size_t>(sorted[first] < x);
}

// Half the distance from x to the nearest of the sorted values before index `below` or from index
// `above` on. The whole distance may overflow.
inline double half_gap_around(Doubles sorted, double x, std::size_t below, std::size_t above) {
  double half = std::numeric_limits<double>::max();
  if (below > 0) half = x / 2 - sorted[below - 1] / 2;
  if (above < sorted.size()) half = std::min(half, sorted[above] / 2 - x / 2);
  return half;
}

// How many leading values pass a test that holds for a prefix. Quick when they are few.
template <class Test>
std::size_t count_leading(Doubles sorted, Test test) {
  std::size_t bound = 1;
  while (bound < sorted.size() && test(sorted[bound - 1])) bound *= 2;
  const double* first = sorted.data();
  return std::partition_point(first + std::min(bound / 2, sorted.size()),
                              first + std::min(bound, sorted.size()), test) -
         first;
}

}  // namespace pdr
