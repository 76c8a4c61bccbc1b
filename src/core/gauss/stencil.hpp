// Polynomial interpolation on an interval, at Chebyshev points. A Gaussian kernel whose bandwidth
// is at least the interval's width is such a polynomial to about fourteen digits of its peak.
// The polynomial is kept in Lagrange's form (Berrut and Trefethen 2004, "Barycentric Lagrange
// interpolation").
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/base/memory.hpp"

namespace pdr {

class Stencil {
 public:
  static constexpr std::size_t kPoints = 16;
  using Values = std::array<double, kPoints>;

  // The interval's width must not overflow. An interval of only a few doubles is widened.
  Stencil(double low, double high);

  [[nodiscard]] const Values& points() const { return points_; }
  [[nodiscard]] double width() const { return 2 * radius_; }

  // Weights at the points that give any polynomial the same sum as the weights w at x give it.
  [[nodiscard]] Values condense(Doubles x, Doubles w) const;

  // The polynomial that has these values at the points, at each t.
  void interpolate(const Values& values, Doubles t, std::span<double> results) const;

 private:
  double centre_;
  double radius_;
  Values points_;
  // Both follow the points as they were rounded, which far from zero differ from Chebyshev's.
  Values offsets_;  // of the points from the centre, in radii
  Values scales_;   // the factor that makes each of Lagrange's basis polynomials 1 at its point
};

}  // namespace pdr
