#include "core/tally/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math.hpp"

namespace pdr {

double quantile(const Sample& sample, double p) {
  const double place = p * (sample.rows - 1);
  const double row = std::floor(place);
  auto i = static_cast<std::size_t>(row);
  double through = row + 1;  // the rows up to and including value i
  if (sample.rows != static_cast<double>(sample.size())) {
    for (i = 0, through = sample.counts[0]; through <= row;) through += sample.counts[++i];
  }
  const double low = sample.values[i];
  if (place == row || through > row + 1) return low;
  const double high = sample.values[i + 1];
  return std::isfinite(high - low) ? low + (place - row) * (high - low)
                                   : std::lerp(low, high, place - row);
}

Moments moments_of(const Sample& sample) {
  // In units of a power of two near the largest value, and from the median, so that neither
  // fourth powers nor a large common offset lose anything.
  const double largest = std::max(-sample.values.front(), sample.values.back());
  const double unit = largest > 0 ? std::ldexp(1.0, std::ilogb(largest)) : 1;
  const double origin = quantile(sample, 0.5) / unit;
  const double n = sample.rows;

  double shift = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    shift += sample.counts[i] * (sample.values[i] / unit - origin);
    poll_at(i);
  }
  shift /= n;

  double squares = 0;
  double cubes = 0;
  double fourths = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double d = sample.values[i] / unit - origin - shift;
    const double term = sample.counts[i] * d * d;
    squares += term;
    cubes += term * d;
    fourths += term * d * d;
    poll_at(i);
  }
  const double variance = squares / n;
  return {.mean = (origin + shift) * unit,
          .sd = std::sqrt(squares / (n - 1)) * unit,
          .skewness = cubes / n / (variance * std::sqrt(variance)),
          .kurtosis = fourths / n / (variance * variance)};
}

double normal_quantile(double p) { return math::normal_quantile(p); }

}  // namespace pdr
