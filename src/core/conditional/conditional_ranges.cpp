// The Most Probable Ranges of a Conditional.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/decimal.hpp"
#include "core/conditional/conditional.hpp"

namespace pdr {
namespace {

using crossings::Side;

constexpr double kTied = Strip::kTied;

// Just under the density of the last bin that the densest `fraction` of the weight needs.
double density_holding(Strip& strip, const Strip::Slice& slice, double fraction) {
  constexpr double kCeiling = 4;  // of a kernel, even one summed over all the turns of a circle
  double low = 0;
  double high = slice.rows * kCeiling;
  std::size_t below_low = 0;
  std::size_t below_high = strip.bins().size();
  while (below_high > below_low + 1 && high - low > kTied * std::max(high, kTied)) {
    poll();
    const double middle = (low + high) / 2;
    const Strip::Split parts = strip.any_order().split(slice, middle, middle);
    const bool enough = slice.rows - parts.on(Side::below) >= fraction * slice.rows * (1 - kTied);
    (enough ? low : high) = middle;
    (enough ? below_low : below_high) = parts.bins_below;
  }
  const auto runs = strip.runs(slice, low, high);
  const auto last = std::ranges::find(runs, Side::within, &crossings::Run::side);
  return (last == runs.end() ? low : strip.density(slice, last->first)) * (1 - 2 * kTied);
}

}  // namespace

// As for one column, nothing could have been recorded between neighbours one rounding step apart.
bool Conditional::sinks_between(std::size_t left, std::size_t right, double given, double least) {
  poll();
  const Doubles positions = fit_.x_positions();
  if (fit_.sum_at({std::midpoint(positions[left], positions[right]), given}) >= least) return false;
  const Doubles values = fit_.points().xs;
  if (rounding_step_ == 0) rounding_step_ = 1 / power_of_ten(decimal_places(values));
  return values[right] - values[left] > 1.5 * rounding_step_;
}

Ranges Conditional::find_range(double given, double fraction) {
  Ranges ranges;
  const auto y = fit_.y_axis().locate(given);
  if (!y) return ranges;
  Strip& strip = strip_at(y->cell);
  const Strip::Slice slice = strip.slice_at(y->offset);
  if (slice.rows < 0.5) return ranges;

  const double least = density_holding(strip, slice, fraction);
  const auto runs = strip.runs(slice, least, HUGE_VAL);
  const auto bins = strip.bins();
  const Doubles values = fit_.points().xs;
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) {
    if (runs[i].side == Side::below) continue;
    std::size_t first = runs[i].first;
    const std::size_t last = runs[i + 1].first - 1;
    for (auto gap = std::ranges::lower_bound(strip.before_gaps(), first);
         gap != strip.before_gaps().end() && *gap < last; ++gap) {
      if (!sinks_between(bins[*gap].last, bins[*gap + 1].first, given, least)) continue;
      ranges.add(values[bins[first].first], values[bins[*gap].last]);
      first = *gap + 1;
    }
    ranges.add(values[bins[first].first], values[bins[last].last]);
  }
  return ranges;
}

// A rounded `given` comes again and again.
Ranges Conditional::most_probable_range(double given, double fraction) {
  constexpr std::size_t kMostRemembered = 1 << 14;
  check_fraction(fraction);
  if (!std::isfinite(given)) return {};
  const std::pair key(fit_.wrapped({0, given}).y, fraction);
  if (const auto known = ranges_.find(key); known != ranges_.end()) return known->second;
  Ranges ranges = find_range(key.first, fraction);
  if (ranges_.size() < kMostRemembered && ranges.size() <= 16) ranges_.emplace(key, ranges);
  return ranges;
}

}  // namespace pdr
