#pragma once

#include <cmath>
#include <limits>

namespace pdr {

// Keeps arithmetic on extreme values finite: an infinity becomes the largest double, and NaN 0.
inline double saturated(double x) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return std::abs(x) <= kLargest ? x : std::isnan(x) ? 0 : std::copysign(kLargest, x);
}

}  // namespace pdr
