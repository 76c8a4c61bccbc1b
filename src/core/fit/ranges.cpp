#include "core/fit/ranges.hpp"

#include <cmath>
#include <numeric>

#include "core/base/decimal.hpp"
#include "core/density/circle.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

// Below and above are as on the line that the bandwidth's quartiles come from.
Bounds bounds_on_circle(Fit& fit, double threshold, double period) {
  const Doubles values = fit.sample().values;
  const Doubles scores = fit.estimator().scores();
  const Circle circle = Circle::of(period, values.front());
  const Tally line = unrolled(circle.angles_of(fit.sample()).sample(), period);
  const double middle = std::midpoint(line.values.front(), line.values.back());
  const auto from_middle = [&](double x) {
    return std::remainder(circle.wrap(x) - middle, period);
  };
  const double slack = 1e-12 * period;
  const double q1 = quantile(line.sample(), 0.25) - middle - slack;
  const double q3 = quantile(line.sample(), 0.75) - middle + slack;
  Bounds bounds;
  for (std::size_t i = 0; i < values.size(); ++i) {
    poll_at(i);
    if (scores[i] >= threshold) continue;
    const double at = from_middle(values[i]);
    if (at < q1 && (!bounds.low || at > from_middle(*bounds.low))) bounds.low = values[i];
    if (at > q3 && (!bounds.high || at < from_middle(*bounds.high))) bounds.high = values[i];
  }
  return bounds;
}

}  // namespace

Ranges ranges_down_to(Fit& fit, const Tie& tie) {
  Estimator& estimator = fit.estimator();
  const Doubles values = fit.sample().values;
  const Doubles positions = fit.positions();
  const double lowest_density = estimator.density_of(tie.lowest_at) * (1 - 1e-10);

  std::optional<double> step;
  const auto breaks_after = [&](std::size_t i) {
    poll();
    if (estimator.density_at(std::midpoint(positions[i], positions[i + 1])) >= lowest_density) {
      return false;
    }
    // Nothing could have been recorded between neighbours one rounding step apart.
    if (!step) step = 1 / power_of_ten(decimal_places(values));
    return values[i + 1] - values[i] > 1.5 * *step;
  };
  return runs_from(fit, tie.lowest, [&](std::size_t i, std::size_t last) {
    while ((i = estimator.first_doubtful_gap(i, last, tie.lowest)) < last && !breaks_after(i)) ++i;
    return i;
  });
}

Ranges most_probable_range(Fit& fit, double fraction) {
  check_fraction(fraction);
  return ranges_down_to(fit, fit.ranking().last_tie_within(fraction));
}

Ranges unflagged_runs(Fit& fit, double level) {
  check_level(level);
  return runs_from(fit, fit.ranking().flag_threshold(level),
                   [](std::size_t /*first*/, std::size_t last) { return last; });
}

Bounds outlier_bounds(Fit& fit, double level) {
  check_level(level);
  const Sample& sample = fit.sample();
  const Doubles scores = fit.estimator().scores();
  const double threshold = fit.ranking().flag_threshold(level);
  if (const auto period = fit.options().period) return bounds_on_circle(fit, threshold, *period);
  const double q1 = quantile(sample, 0.25);
  const double q3 = quantile(sample, 0.75);
  Bounds bounds;
  for (std::size_t i = 0; i < sample.size() && !bounds.high; ++i) {
    if (scores[i] >= threshold) continue;
    if (sample.values[i] < q1) bounds.low = sample.values[i];
    if (sample.values[i] > q3) bounds.high = sample.values[i];
  }
  return bounds;
}

}  // namespace pdr
