#include "core/fit/compare.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/error.hpp"
#include "core/fit/ranges.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

double two_sided_quantile(double level) {
  return -normal_quantile(std::max(level / 2, std::numeric_limits<double>::denorm_min()));
}

// The paper's 1.0 at level 0.05 and 1.5 at 0.01, and the line through those.
double tukey_k(double level) {
  const double at_5 = two_sided_quantile(0.05);
  const double part = (two_sided_quantile(level) - at_5) / (two_sided_quantile(0.01) - at_5);
  return std::max(0.0, 1 + part / 2);
}

// Walks outward from the median, which meets the distances in order.
double median_deviation(const Sample& sample, double median) {
  const Doubles x = sample.values;
  const double low_row = std::floor((sample.rows - 1) / 2);
  const double high_row = std::ceil((sample.rows - 1) / 2);
  std::size_t above = count_below(x, median);
  std::size_t below = above;
  double low = 0;
  for (double passed = 0;; poll_at(above - below)) {
    const bool down = above == x.size() || (below > 0 && median - x[below - 1] < x[above] - median);
    const std::size_t i = down ? --below : above++;
    const double distance = std::abs(x[i] - median);
    if (passed <= low_row) low = distance;
    passed += sample.counts[i];
    if (passed > high_row) return low == distance ? low : low / 2 + distance / 2;
  }
}

Comparison by_density(Fit& fit, double level) {
  const Sample& sample = fit.sample();
  if (!can_judge(sample.rows, level)) return {"pdr", {}, {}, {}};
  const Doubles scores = fit.estimator().scores();
  const double threshold = fit.ranking().flag_threshold(level);
  double flagged = 0;
  for (std::size_t i = 0; i < scores.size(); poll_at(i++)) {
    if (scores[i] < threshold) flagged += sample.counts[i];
  }
  const Bounds bounds = outlier_bounds(fit, level);
  return {"pdr", bounds.low, bounds.high, flagged / sample.rows};
}

}  // namespace

std::vector<Comparison> compare(Fit& fit, double level, std::optional<double> z) {
  check_level(level);
  if (z && !(*z > 0 && std::isfinite(*z))) out_of_range("z", *z, "finite and above 0");
  if (fit.empty()) return {};
  if (!z) z = two_sided_quantile(level);

  const Sample sample{fit.positions(), fit.sample().counts, fit.sample().rows};
  const auto fences = [&](std::string_view method, double low, double high) -> Comparison {
    if (std::isnan(low) || std::isnan(high)) return {method, {}, {}, {}};
    // A fence that falls on a row is that row's value, which exp(ln x) might miss.
    const auto value = [&](double position) {
      const std::size_t i = count_below(sample.values, position);
      const bool on_row = i < sample.size() && sample.values[i] == position;
      return on_row ? fit.sample().values[i] : fit.value_at(position);
    };
    return {method, value(low), value(high), sample.within(low, high).invalid / sample.rows};
  };
  const Moments moments = moments_of(sample);
  const double median = quantile(sample, 0.5);
  const double mad = median_deviation(sample, median) / normal_quantile(0.75);
  const double q1 = quantile(sample, 0.25);
  const double q3 = quantile(sample, 0.75);
  const double k = tukey_k(level);
  const double whisker = k > 0 ? k * (q3 - q1) : 0;
  return {by_density(fit, level),
          fences("z_score", moments.mean - *z * moments.sd, moments.mean + *z * moments.sd),
          fences("tukey", q1 - whisker, q3 + whisker),
          fences("mad", median - *z * mad, median + *z * mad),
          fences("percent_cut", quantile(sample, level / 2), quantile(sample, 1 - level / 2))};
}

}  // namespace pdr
