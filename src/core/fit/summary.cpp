#include "core/fit/summary.hpp"

#include <numeric>

namespace pdr {
namespace {

// The lowest of the densest values from `first` up to `end`, so that rounding decides no tie.
double peak_of(Fit& fit, std::size_t first, std::size_t end) {
  const Doubles scores = fit.estimator().scores();
  std::size_t best = first;
  for (std::size_t i = first; i < end; ++i) {
    if (scores[i] > scores[best]) best = i;
    poll_at(i);
  }
  const double tied = scores[best] - tie_width(scores[best]) / 1000;
  for (; scores[first] < tied; ++first) poll_at(first);
  return fit.sample().values[first];
}

}  // namespace

Summary::Summary(Fit& fit)
    : rows(fit.sample().rows), invalid(fit.sample().invalid), distinct(fit.sample().size()) {
  if (fit.empty()) return;
  const Sample& sample = fit.sample();
  bandwidth = fit.bandwidth();
  min = sample.values.front();
  max = sample.values.back();
  moments = moments_of(sample);
  q1 = quantile(sample, 0.25);
  median = quantile(sample, 0.5);
  q3 = quantile(sample, 0.75);
  mode = peak_of(fit, 0, distinct);
  mpr50 = most_probable_range(fit, 0.5);
  mpr95 = most_probable_range(fit, 0.95);
  at_5_percent = outlier_bounds(fit, 0.05);
  at_1_percent = outlier_bounds(fit, 0.01);
}

Vector<Cluster> clusters_of(Fit& fit, double level) {
  check_level(level);
  Vector<Cluster> clusters;
  if (fit.empty()) return clusters;
  const Sample& sample = fit.sample();
  const std::optional<Tie> lowest = fit.ranking().lowest_unflagged(level);
  const Ranges ranges = lowest ? ranges_down_to(fit, *lowest) : Ranges();
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const std::size_t first = count_below(sample.values, ranges.lows[i]);
    const std::size_t end = count_below(sample.values, ranges.highs[i]) + 1;
    const Doubles counts = sample.counts.subspan(first, end - first);
    clusters.push_back({ranges.lows[i], ranges.highs[i], std::reduce(counts.begin(), counts.end()),
                        peak_of(fit, first, end)});
    poll_at(i);
  }
  return clusters;
}

}  // namespace pdr
