#include "core/density/modes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr std::size_t kMostQuantiles = 257;
constexpr std::size_t kFewestToCut = 6;  // quantiles

double distance(double low, double high) {
  return std::min(high - low, std::numeric_limits<double>::max());
}

double geometric_mean(double a, double b, double share_of_b) {
  return math::pow(a, 1 - share_of_b) * math::pow(b, share_of_b);
}

// The middle half of the quantiles, or more of them where that half is all one value.
Doubles middle_of(Doubles quantiles) {
  const std::size_t last = quantiles.size() - 1;
  std::size_t tail = last / 4;
  while (quantiles[tail] == quantiles[last - tail] && tail / 2 > last / 128) tail /= 2;
  return quantiles.subspan(tail, quantiles.size() - 2 * tail);
}

// In spreads of its wider side. One mode has a wider gap in about one sample of a thousand.
double widest_gap_by_chance(double rows) { return 2 + 6000 / (rows * rows * rows); }

Modes modes_among(Doubles quantiles, double rows_each);

// NOLINTNEXTLINE(misc-no-recursion): each cut leaves fewer quantiles
double spread_of(Doubles quantiles, double rows_each) {
  const Doubles middle = middle_of(quantiles);
  const Modes modes = modes_among(quantiles, rows_each);
  return modes.blend(distance(middle.front(), middle.back()), modes.spread);
}

// NOLINTNEXTLINE(misc-no-recursion)
Modes modes_among(Doubles quantiles, double rows_each) {
  if (quantiles.size() < kFewestToCut) return {};
  const Doubles middle = middle_of(quantiles);
  const auto step_after = [&](std::size_t i) { return distance(middle[i], middle[i + 1]); };
  double gap = 0;
  double steps = 0;  // that are not 0
  for (std::size_t i = 0; i + 1 < middle.size(); ++i) {
    gap = std::max(gap, step_after(i));
    steps += static_cast<double>(step_after(i) > 0);
  }
  // Ordinary data end here: no step stands out from the others, or they are those of a grid.
  const double width = distance(middle.front(), middle.back());
  const double usual_share = std::min(0.3, 7 / static_cast<double>(middle.size()));
  if (gap <= usual_share * width || (steps >= 4 && gap * steps < 1.5 * width)) return {};

  std::size_t widest = 0;
  while (step_after(widest) < gap) ++widest;
  const std::size_t cut = middle.data() - quantiles.data() + widest + 1;
  const double low = spread_of(quantiles.first(cut), rows_each);
  const double high = spread_of(quantiles.subspan(cut), rows_each);
  const double wider = std::max(low, high);
  if (wider == 0) return {};  // the gap between two lone values may be a rounding step
  const auto size = static_cast<double>(quantiles.size());
  const double separation = gap / wider / widest_gap_by_chance(size * rows_each);
  if (separation <= 1 || low == 0 || high == 0) return {separation, wider};
  return {separation, geometric_mean(high, low, static_cast<double>(cut) / size)};
}

}  // namespace

double Modes::blend(double whole, double within) const {
  if (separation <= 1 || within >= whole) return whole;
  return separation >= 3 ? within : geometric_mean(whole, within, (separation - 1) / 2);
}

Modes modes_of(const Sample& sample) {
  if (sample.rows < kFewestToCut) return {};
  const auto rows = static_cast<std::size_t>(sample.rows);
  const std::size_t size = std::min(rows, kMostQuantiles);
  if (size == rows && rows == sample.size()) return modes_among(sample.values, 1);

  std::array<double, kMostQuantiles> quantiles;
  std::size_t i = 0;
  auto through =
      static_cast<std::size_t>(sample.counts[0]);  // the rows up to and including value i
  for (std::size_t k = 0; k < size; ++k) {
    // Rounded away from the median, so that a gap that holds a quartile lies in the middle half.
    constexpr std::size_t kSteps = kMostQuantiles - 1;
    const std::size_t row =
        size == rows ? k : (k * (rows - 1) + (2 * k > kSteps ? kSteps - 1 : 0)) / kSteps;
    if (rows == sample.size()) {
      i = row;
    } else {
      for (; through <= row; poll_at(i)) through += static_cast<std::int64_t>(sample.counts[++i]);
    }
    quantiles[k] = sample.values[i];
  }
  return modes_among(Doubles(quantiles).first(size), sample.rows / static_cast<double>(size));
}

}  // namespace pdr
