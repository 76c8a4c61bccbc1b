#include "core/density/bandwidth.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/math.hpp"
#include "core/base/text.hpp"
#include "core/density/modes.hpp"
#include "core/density/selectors.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

double positive_and_finite(double h) {
  return std::clamp(h, std::numeric_limits<double>::denorm_min(),
                    std::numeric_limits<double>::max());
}

// `factor` times the distance between the quantiles p and 1 - p, which may itself overflow.
double scaled_spread(const Sample& sample, double p, double factor) {
  const double low = quantile(sample, p);
  const double high = quantile(sample, 1 - p);
  if (low == high) return 0;
  return positive_and_finite(std::isfinite(high - low) ? factor * (high - low)
                                                       : factor * high - factor * low);
}

double normal_bandwidth(const Sample& sample) {
  return positive_and_finite(1.06 * math::pow(sample.rows, -0.2) * moments_of(sample).sd);
}

// A rule's bandwidth for the whole sample, or where empty gaps part the modes, `factor` times their
// interquartile range times n^(-1/5).
double within_modes(const Sample& sample, double whole, double factor) {
  const Modes modes = modes_of(sample);
  if (modes.separation <= 1) return whole;
  const double within = positive_and_finite(factor * math::pow(sample.rows, -0.2) * modes.spread);
  return positive_and_finite(modes.blend(whole, within));
}

double selected_bandwidth(const Sample& sample, Selector selector) {
  if (selector == Selector::iqr) return iqr_bandwidth(sample);
  if (selector == Selector::normal) {
    return within_modes(sample, normal_bandwidth(sample), 1.06 / 1.349);
  }
  if (const std::optional<double> h = optimal_bandwidth(sample, selector)) return *h;
  host.notice("selector " + in_quotes(name_of(selector)) +
                  " finds no optimum for a group, so \"iqr\" is used there",
              "This is usual for small groups and for rounded values. Try another selector, or "
              "give a bandwidth.");
  return iqr_bandwidth(sample);
}

}  // namespace

double iqr_bandwidth(const Sample& sample) {
  return within_modes(sample, one_mode_bandwidth(sample), 0.79);
}

double one_mode_bandwidth(const Sample& sample) {
  const double shrink = math::pow(sample.rows, -0.2);
  if (const double h = scaled_spread(sample, 0.25, 0.79 * shrink); h > 0) return h;
  // Wider quantiles come before the standard deviation, which one typo would set.
  for (const double p : {1.0 / 8, 1.0 / 16, 1.0 / 32, 1.0 / 64}) {
    const double h = scaled_spread(sample, p, 1.06 * shrink / (2 * normal_quantile(1 - p)));
    if (h > 0) return h;
  }
  return normal_bandwidth(sample);
}

double choose_bandwidth(const Sample& sample, const Options& options) {
  if (options.discrete) return 0;
  if (!options.bandwidth && sample.values.front() == sample.values.back()) return 0;
  const double h =
      options.bandwidth ? *options.bandwidth : selected_bandwidth(sample, options.selector);
  return positive_and_finite(h * options.adjust.value_or(1));
}

}  // namespace pdr
