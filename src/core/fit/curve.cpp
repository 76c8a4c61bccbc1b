#include "core/fit/curve.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/base/error.hpp"

namespace pdr {

Vector<double> curve_points(const Fit& fit, int points) {
  if (points < 2 || points > kMostCurvePoints) {
    out_of_range("points", points, "from 2 to " + std::to_string(kMostCurvePoints));
  }
  Vector<double> xs;
  if (fit.empty()) return xs;
  const Sample& sample = fit.sample();
  const Doubles at = fit.positions();
  const std::size_t size = at.size();
  const double h = fit.bandwidth();

  // With no bandwidth there is no density between the values.
  if (h == 0) {
    const std::size_t count = std::min<std::size_t>(points, size);
    for (std::size_t k = 0; k < count; ++k) {
      xs.push_back(sample.values[count == 1 ? 0 : k * (size - 1) / (count - 1)]);
    }
    return xs;
  }

  // Gap i ends at value i. Its weight is its share of the length, counting no more than a few
  // bandwidths of it, plus its share of the rows.
  const double lowest = fit.options().lowest_valid();
  const double highest = fit.options().highest_valid();
  const double first = std::max(at.front() - 3 * h, fit.position_of(lowest));
  const double last = std::min(at.back() + 3 * h, fit.position_of(highest));
  const auto start = [&](std::size_t i) { return i == 0 ? first : at[i - 1]; };
  const auto end = [&](std::size_t i) { return i == size ? last : at[i]; };
  const auto length = [&](std::size_t i) { return std::min((end(i) - start(i)) / h, 6.0); };
  double total_length = 1e-300;
  for (std::size_t i = 0; i <= size; ++i) {
    total_length += length(i);
    poll_at(i);
  }
  const auto weight = [&](std::size_t i) {
    const double rows = (i > 0 ? sample.counts[i - 1] : 0) + (i < size ? sample.counts[i] : 0);
    return length(i) / total_length + rows / (2 * sample.rows);
  };

  std::size_t gap = 0;
  double passed = 0;
  for (int k = 0; k < points; ++k) {
    const double goal = 2.0 * k / (points - 1);
    for (; gap < size && passed + weight(gap) < goal; poll_at(++gap)) passed += weight(gap);
    const double part = k + 1 == points ? 1 : std::clamp((goal - passed) / weight(gap), 0.0, 1.0);
    const double x = fit.value_at(k + 1 == points ? last : std::lerp(start(gap), end(gap), part));
    const double valid = std::clamp(x, lowest, highest);
    if (xs.empty() || valid > xs.back()) xs.push_back(valid);
  }
  return xs;
}

}  // namespace pdr
