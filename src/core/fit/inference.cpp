// An estimate at x is a mean over the rows of a kernel K_x. Where the density f is about level, the
// estimates at a and b have the covariance f / n times the integral of K_a K_b: their overlap.
#include "core/fit/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/math.hpp"

namespace pdr {
namespace {

// The Normal density with this standard deviation, or its derivative of order 2 or 4 times
// width^order.
double normal(double distance, double sd, int order = 0, double width = 1) {
  const double u = std::min(std::abs(distance) / sd, 40.0);
  const double q = u * u;
  const double hermite = order == 0 ? 1 : order == 2 ? q - 1 : (q - 6) * q + 3;
  return hermite * kKernelPeak * math::exp(-q / 2) * math::pow(width / sd, order) / sd;
}

// Lengths are in units of `unit`, so that nothing here depends on the size of the data's own.
class Overlap {
 public:
  Overlap(const Fit& fit, double unit)
      : options_(fit.options()), pilot_(fit.bandwidth() / unit), unit_(unit) {}

  // Of kernels with the bandwidths a and b.
  [[nodiscard]] double of(double a, double b, double distance) const {
    if (!options_.period || !std::isfinite(distance)) {
      return on_a_line(a / unit_, b / unit_, distance / unit_);
    }
    const double period = *options_.period / unit_;
    if (period < 1) return 1 / period;  // the kernel is flat around so short a circle
    const double nearest = std::remainder(distance, *options_.period) / unit_;
    double sum = on_a_line(1, 1, nearest);
    for (int turns = 1; turns <= 12; ++turns) {
      sum += on_a_line(1, 1, turns * period - nearest) + on_a_line(1, 1, turns * period + nearest);
    }
    return sum;
  }

 private:
  [[nodiscard]] double on_a_line(double a, double b, double distance) const {
    if (options_.kernel == Kernel::uniform) return std::max(0.0, 1 - std::abs(distance));
    const double both = math::hypot(a, b);
    const double overlap = normal(distance, both);
    if (options_.adaptive == Adaptive::none || options_.adaptive == Adaptive::knn) return overlap;
    // A row also narrows its neighbours' kernels through the pilot. That takes a^2 / 2 times the
    // second derivative of a Normal of variance a^2 + pilot^2 from its own.
    return overlap - normal(distance, math::hypot(both, pilot_), 2, both) / 2 +
           normal(distance, math::hypot(both, std::numbers::sqrt2 * pilot_), 4, std::sqrt(a * b)) /
               4;
  }

  const Options& options_;
  double pilot_;
  double unit_;
};

double bandwidth_at(Fit& fit, double x) {
  return fit.estimator().bandwidth_at(fit.position_of(x)).value_or(fit.bandwidth());
}

// With no bandwidth, the density stands for a count.
double rows_at(const Fit& fit, double x) {
  const auto i = fit.is_valid(x) ? fit.index_of(x) : std::nullopt;
  return i ? fit.sample().counts[*i] : 0;
}

double two_sided(double z) { return math::erfc(std::abs(z) / std::numbers::sqrt2); }

}  // namespace

double density_stderr(Fit& fit, double x) {
  const double density = fit.density(x);
  const double rows = fit.sample().rows;
  if (density == 0 || std::isinf(density)) return density;
  if (fit.options().discrete) return std::sqrt(density * (1 - density) / rows);
  const double h = bandwidth_at(fit, x);
  return std::sqrt(density) * std::sqrt(Overlap(fit, h).of(h, h, 0) / rows) / std::sqrt(h);
}

double density_test(Fit& fit, double a, double b) {
  const double at_a = fit.density(a);
  const double at_b = fit.density(b);
  if (a == b || (at_a == 0 && at_b == 0)) return 1;
  if (fit.bandwidth() == 0) {
    const double rows_a = rows_at(fit, a);
    const double rows_b = rows_at(fit, b);
    return two_sided((rows_a - rows_b) / std::sqrt(rows_a + rows_b));
  }
  const double larger = std::max(at_a, at_b);
  const double share = std::min(at_a, at_b) / larger;
  if (share > 1 - 1e-10) return 1;  // what is left is rounding

  const double h_a = bandwidth_at(fit, fit.is_valid(a) ? a : b);
  const double h_b = bandwidth_at(fit, fit.is_valid(b) ? b : a);
  const double distance =
      fit.is_valid(a) && fit.is_valid(b) ? fit.position_of(a) - fit.position_of(b) : HUGE_VAL;
  const double unit = std::min(h_a, h_b);
  const double cap = 1e100 * unit;  // a wider kernel than this adds nothing
  const double width_a = std::min(h_a, cap);
  const double width_b = std::min(h_b, cap);
  const Overlap overlap(fit, unit);
  const double apart = overlap.of(width_a, width_a, 0) + overlap.of(width_b, width_b, 0) -
                       2 * overlap.of(width_a, width_b, distance);
  if (apart < 1e-14) return 1;
  // Under the hypothesis both have the density (1 + share) / 2 times the larger.
  const double rows_within = larger * unit * fit.sample().rows;
  return two_sided((1 - share) * std::sqrt(2 * rows_within / ((1 + share) * apart)));
}

}  // namespace pdr
