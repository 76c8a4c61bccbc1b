// The bandwidth of one axis: Scott's rule for two dimensions, on the robust spread that one column
// uses. A large axis in no order is not sorted, since a selection finds its quartiles sooner
// (Floyd and Rivest 1975), unless a sample of it shows a gap between modes.
#include "core/joint/spread.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/math.hpp"
#include "core/density/bandwidth.hpp"
#include "core/density/modes.hpp"
#include "core/tally/search.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

// A small tally with the same quartiles, if an even sample of the rows has one mode and finds a
// band round each quartile. The rows outside the bands are lumped together.
std::optional<Tally> near_quartiles(Doubles values, Doubles counts, double rows) {
  const double size = math::pow(static_cast<double>(values.size()), 2.0 / 3);
  const double stride = rows / size;
  Vector<double> sample;
  if (rows == static_cast<double>(values.size())) {
    for (double k = 0.5; k < size; ++k) sample.push_back(values[std::size_t(k * stride - 0.5)]);
  } else {
    double owed = stride / 2;
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (owed += counts[i]; owed > stride; owed -= stride) sample.push_back(values[i]);
      poll_at(i);
    }
  }
  sort_values(sample);
  constexpr double kSurelyOneMode = 0.6;  // with room for the error of sampling
  if (modes_of(tally_of(sample).sample()).separation > kSurelyOneMode) return std::nullopt;
  const auto edge = [&](double p, double side) {
    return sample[static_cast<std::size_t>(p * size + side * 1.7 * std::sqrt(size))];
  };
  const std::array edges = {edge(0.25, -1), edge(0.25, 1), edge(0.75, -1), edge(0.75, 1)};

  Vector<double> kept(values.size() + 4);
  Vector<double> kept_counts(values.size() + 4);
  std::array<std::int64_t, 5> zones{};  // below, in, between, in and above the bands
  std::size_t used = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double v = values[i];
    const int zone =
        int{v >= edges[0]} + int{v > edges[1]} + int{v >= edges[2]} + int{v > edges[3]};
    zones[zone] += static_cast<std::int64_t>(counts[i]);
    kept[used] = v;
    kept_counts[used] = counts[i];
    used += zone & 1;
    poll_at(i);
  }
  const auto holds = [&](std::int64_t below, std::int64_t within, double p) {
    return static_cast<double>(below) <= std::floor(p * (rows - 1)) &&
           std::ceil(p * (rows - 1)) < static_cast<double>(below + within);
  };
  if (edges[1] >= edges[2] || !holds(zones[0], zones[1], 0.25) ||
      !holds(zones[0] + zones[1] + zones[2], zones[3], 0.75)) {
    return std::nullopt;
  }
  for (const auto& [zone, value] : {std::pair(0, edges[0]), {2, edges[1]}, {4, edges[3]}}) {
    kept[used] = value;
    kept_counts[used++] = static_cast<double>(zones[zone]);
  }
  return tally_of(Doubles(kept).first(used), Doubles(kept_counts).first(used));
}

using Rule = double (*)(const Sample&);

double bandwidth_of(const Sample& sample, Rule rule) {
  if (sample.values.front() == sample.values.back()) return 0;
  // The one-column rule is a factor times n^(-1/5) times the same spread.
  const bool has_iqr = quantile(sample, 0.25) < quantile(sample, 0.75);
  const double factor = math::pow(sample.rows, 1.0 / 30) / (has_iqr ? 0.79 * 1.34 : 1.06);
  return std::max(rule(sample) * factor, std::numeric_limits<double>::denorm_min());
}

Spread spread_of(const Sample& sample, Rule rule = iqr_bandwidth) {
  return {bandwidth_of(sample, rule),
          sample.values[count_below(sample.values, quantile(sample, 0.25))]};
}

}  // namespace

Spread spread_of(Doubles values, Doubles counts, double rows, const std::optional<Circle>& circle) {
  constexpr std::size_t kFewestToSample = 4096;
  if (circle)
    return spread_of(unrolled(tally_of(values, counts).sample(), circle->period).sample());
  if (std::ranges::is_sorted(values)) return spread_of({values, counts, rows});
  if (values.size() >= kFewestToSample) {
    if (const auto few = near_quartiles(values, counts, rows)) {
      return spread_of(few->sample(), one_mode_bandwidth);
    }
  }
  return spread_of(tally_of(values, counts).sample());
}

}  // namespace pdr
