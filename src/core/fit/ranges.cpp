#include "core/fit/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/density/circle.hpp"
#include "core/density/resolution.hpp"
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

// Whether a value is rare only because it lies off a grid whose step is this wide on the axis. A
// Gaussian kernel half as wide already evens a grid out, and discrete values have no grid.
bool is_rare_by_rounding(const Fit& fit, double step) {
  const Options& options = fit.options();
  const bool evens_out = options.kernel == Kernel::gaussian && options.adaptive == Adaptive::none;
  return !options.discrete && (!evens_out || step > 2 * fit.bandwidth());
}

// Joins ranges that are one rounding step apart, in the data's units or on the log scale.
Ranges joined_across_steps(const Fit& fit, const Ranges& pieces) {
  const Sample& sample = fit.sample();
  const double step = rounding_step(sample);
  const double log_step = fit.options().scale == Scale::log
                              ? rounding_step({fit.positions(), sample.counts, sample.rows})
                              : 0;
  const auto joins = [&](double end, double start) {
    const double from = fit.position_of(end);
    double on_axis = 0;  // the step that spans the gap
    if (is_one_step(start - end, step)) on_axis = fit.position_of(end + step) - from;
    if (is_one_step(fit.position_of(start) - from, log_step)) on_axis = std::max(on_axis, log_step);
    return on_axis > 0 && (sample.values[fit.search().count_below(start) - 1] == end ||
                           is_rare_by_rounding(fit, on_axis));
  };
  Ranges ranges;
  for (std::size_t first = 0, last = 0; last < pieces.size(); poll_at(++last)) {
    if (last + 1 < pieces.size() && joins(pieces.highs[last], pieces.lows[last + 1])) continue;
    ranges.add(pieces.lows[first], pieces.highs[last]);
    first = last + 1;
  }
  return ranges;
}

}  // namespace

Ranges in_few_pieces(Ranges ranges, std::size_t most_pieces) {
  if (ranges.size() <= most_pieces) return ranges;
  Vector<std::size_t> starts(ranges.size() - 1);
  std::iota(starts.begin(), starts.end(), 1);
  const auto widest_first = [&](std::size_t i) {
    poll_at(i);
    return std::pair(ranges.highs[i - 1] / 2 - ranges.lows[i] / 2, i);
  };
  const auto kept = static_cast<std::ptrdiff_t>(most_pieces - 1);
  std::ranges::nth_element(starts, starts.begin() + kept, {}, widest_first);
  starts.resize(kept);
  starts.push_back(ranges.size());
  std::ranges::sort(starts);
  Ranges few;
  std::size_t first = 0;
  for (const std::size_t next : starts) {
    few.add(ranges.lows[first], ranges.highs[next - 1]);
    first = next;
  }
  return few;
}

Ranges ranges_down_to(Fit& fit, const Tie& tie) {
  Estimator& estimator = fit.estimator();
  const Doubles positions = fit.positions();
  const double lowest_density = estimator.density_for(tie.lowest) * (1 - 1e-10);
  const auto dips_after = [&](std::size_t i) {
    poll();
    return estimator.density_at(std::midpoint(positions[i], positions[i + 1])) < lowest_density;
  };
  Ranges pieces = runs_from(fit, tie.lowest, [&](std::size_t i, std::size_t last) {
    while ((i = estimator.first_doubtful_gap(i, last, tie.lowest)) < last && !dips_after(i)) ++i;
    return i;
  });
  if (pieces.size() > 1) return joined_across_steps(fit, pieces);
  return pieces;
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
