#pragma once

#include "core/conditional/median_curve.hpp"

namespace pdr {

// Where x lies, and how widely it scatters, as functions of `given`: the median of x, and the
// median distance from that.
class Trend {
 public:
  struct Level {
    double centre;
    double spread;  // positive; it includes the doubt about the centre
  };

  // The givens ascend, and there is at least one. With a period, x is an angle; its spread is then
  // taken as 1, so that residuals stay on the same circle.
  Trend(Doubles givens, Doubles xs, std::optional<double> period);

  [[nodiscard]] Level at(double given) const { return at(given, centre_.index_at(given)); }
  // How far x would lie above the centre, were the spread `unit`.
  [[nodiscard]] double residual(double given, double x, double unit) const;
  // Whether no rows have a `given` anywhere near this one.
  [[nodiscard]] bool is_far(double given) const;

 private:
  [[nodiscard]] Level at(double given, std::size_t piece_index) const;

  MedianCurve centre_;
  std::optional<MedianCurve> spread_;  // empty where no row leaves the centre
  Vector<MedianCurve::Terms> errors_;  // the standard error at each node of the centre
  double usual_distance_;              // between two givens
};

}  // namespace pdr
