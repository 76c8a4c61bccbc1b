// The Most Probable Ranges of a Conditional: those of a slice's residuals, taken back to x.
#include <algorithm>
#include <numeric>

#include "core/base/decimal.hpp"
#include "core/conditional/conditional.hpp"

namespace pdr {
namespace {

using Span = std::pair<double, double>;

// Brings the ends of a range to numbers that the column could hold, given its decimal places.
class Rounder {
 public:
  explicit Rounder(int decimals) : scale_(power_of_ten(decimals)) {}

  [[nodiscard]] double step() const { return 1 / scale_; }

  // Inward, or to the nearest number if the range holds none.
  [[nodiscard]] Span operator()(Span span) const {
    constexpr double kSlack = 1e-3;  // in steps; it is more than the trend's arithmetic loses
    const auto [low, high] = span;
    if (!(std::max(-low, high) * scale_ < 1e12)) return span;
    const double first = std::ceil(low * scale_ - kSlack);
    const double last = std::floor(high * scale_ + kSlack);
    if (first <= last) return {first / scale_ + 0.0, last / scale_ + 0.0};
    const double nearest = std::round(std::midpoint(low, high) * scale_) / scale_ + 0.0;
    return {nearest, nearest};
  }

 private:
  double scale_;
};

// As for one column, nothing could have been recorded between neighbours one step apart.
Ranges joined(Vector<Span>& spans, double step) {
  std::ranges::sort(spans);
  Ranges ranges;
  for (std::size_t i = 0; i < spans.size(); poll_at(i)) {
    auto [low, high] = spans[i];
    while (++i < spans.size() && spans[i].first - high <= 1.5 * step) {
      high = std::max(high, spans[i].second);
    }
    ranges.add(low, high);
  }
  return ranges;
}

}  // namespace

const Ranges& Conditional::SliceFit::range_of(double fraction, std::size_t most_pieces) {
  constexpr std::size_t kMostRemembered = 8;
  const std::pair wanted(fraction, most_pieces);
  const auto known = std::ranges::find(ranges, wanted, [](const auto& r) { return r.first; });
  if (known != ranges.end()) return known->second;
  if (ranges.size() == kMostRemembered) ranges.clear();
  return ranges
      .emplace_back(wanted, in_few_pieces(pdr::most_probable_range(fit, fraction), most_pieces))
      .second;
}

Ranges Conditional::most_probable_range(double given, double fraction, std::size_t most_pieces) {
  check_fraction(fraction);
  if (!std::isfinite(given)) return {};
  given = given_line_.position_of(given);
  const Slice& slice = slice_at(given);
  const Rounder rounded(decimals_);
  Vector<Span> spans;
  const auto add = [&](double low, double high) {
    // A range stays among the observed values, unless the trend has carried all of it beyond them.
    const bool overlaps = !x_line_.circle && low <= observed_.max && high >= observed_.min;
    low = std::max(low, overlaps ? observed_.min : options_.lowest_valid());
    high = std::min(high, overlaps ? observed_.max : options_.highest_valid());
    if (low <= high) spans.push_back(rounded({low, high}));
    poll_at(spans.size());
  };

  if (heap_ && slice.heap_rows > 0) add(x_line_.value_at(*heap_), x_line_.value_at(*heap_));
  const double wanted = fraction * slice.rows - slice.heap_rows;
  if (wanted > 0 && !trend_->is_far(given)) {
    const Trend::Level level = trend_->at(given);
    // A little outward, so that rounding leaves no fitted row outside its own range.
    const auto value_at = [&](double residual, double outward) {
      const double above = saturated(residual * saturated(level.spread / slice.unit));
      const double slack = 0x1p-50 * std::max(std::abs(level.centre), std::abs(above));
      return x_line_.value_at(level.centre + above + outward * slack);
    };
    const Ranges& residuals = slice.fitted->range_of(
        slice.heap_rows > 0 ? wanted / (slice.rows - slice.heap_rows) : fraction, most_pieces);
    for (std::size_t i = 0; i < residuals.size(); ++i) {
      const double low = value_at(residuals.lows[i], -1);
      const double high = value_at(residuals.highs[i], 1);
      if (const auto& circle = x_line_.circle; circle && high < low) {
        add(circle->seam, high);
        add(low, std::max(low, circle->seam + circle->period - rounded.step()));
      } else {
        add(low, high);
      }
    }
  }
  return in_few_pieces(joined(spans, rounded.step()), most_pieces);
}

}  // namespace pdr
