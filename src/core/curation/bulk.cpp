#include "core/curation/bulk.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "core/base/decimal.hpp"
#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr double kTiniest = std::numeric_limits<double>::denorm_min();

// Moves the decimal point, so that 0.994 gives 99.4 and not 99.39999999999999.
std::optional<double> shifted(double x, int places) {
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), &digits.back(), x, std::chars_format::scientific);
  std::string text = digits.data();
  const std::size_t exponent = text.find('e') + 1;
  text = text.substr(0, exponent) + std::to_string(std::stoi(text.substr(exponent)) + places);
  double result = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), result);
  return read.ec == std::errc() ? std::optional(result) : std::nullopt;
}

// A count or a difference may have a positive bulk, but its tail runs on to zero or through it.
bool runs_to_zero(const Sample& sample, double low, double width) {
  constexpr double kStrayShare = 0.001;
  return low < width && sample.within(-width, 0).rows >= kStrayShare * sample.rows;
}

}  // namespace

Bulk::Bulk(Ranges ranges, const Sample& sample, const Options& options)
    : ranges_(std::move(ranges)) {
  const Doubles values = sample.values;
  const std::size_t first_positive = count_below(values, kTiniest);
  traits_ = {.period = options.period,
             .is_log = options.scale == Scale::log,
             .runs_to_zero = runs_to_zero(sample, low(), high() - low()),
             .least_positive = first_positive < values.size() ? values[first_positive] : HUGE_VAL,
             .rounding_step = 1 / power_of_ten(decimal_places(values))};
  measure();
}

Bulk::Bulk(Ranges ranges, const Bulk& column)
    : ranges_(std::move(ranges)), traits_(column.traits_) {
  measure();
}

void Bulk::measure() {
  if (traits_.period) {
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      half_width_ += ranges_.highs[i] / 2 - ranges_.lows[i] / 2;
    }
  } else {
    half_width_ = high() / 2 - low() / 2;
  }
  if (half_width_ == 0) half_width_ = std::max(traits_.rounding_step / 2, kTiniest);
  folds_ = low() > 0 && !traits_.period && !traits_.runs_to_zero;
  if (!folds_) return;
  fold_discount_ =
      math::log(kFar) / std::max(math::log(kFar), math::log(high()) - math::log(low()));
}

Bulk::Gap Bulk::gap_between(double x, double edge) const {
  const auto widths = [&](double a, double b) { return std::abs(a / 2 - b / 2) / half_width_; };
  Gap gap{1, widths(x, edge)};
  if (folds_) {
    // Zero has no fold, but it is further out than any positive value.
    gap.fold = x > 0 ? std::max(x / edge, edge / x)
                     : edge / traits_.least_positive + widths(x, traits_.least_positive);
  }
  return gap;
}

double Bulk::half_gap_on_circle(double x) const {
  const double period = *traits_.period;
  double nearest = period;
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    double past = std::remainder(x, period) - std::remainder(ranges_.lows[i], period);
    if (past < 0) past += period;
    const double length = ranges_.highs[i] - ranges_.lows[i];
    nearest = std::min({nearest, std::max(past - length, 0.0), period - past});
  }
  return nearest / 2;
}

Bulk::Gap Bulk::gap_to(double x) const {
  if (traits_.period) return {1, half_gap_on_circle(x) / half_width_};
  const std::size_t next = count_below(ranges_.highs, x);
  if (next == ranges_.size()) return gap_between(x, high());
  if (x >= ranges_.lows[next]) return {1, 0};
  const Gap above = gap_between(x, ranges_.lows[next]);
  if (next == 0) return above;
  const Gap below = gap_between(x, ranges_.highs[next - 1]);
  return {std::min(above.fold, below.fold), std::min(above.widths, below.widths)};
}

double Bulk::distance(double x) const {
  const Gap gap = gap_to(x);
  return folds_ ? gap.fold : 1 + gap.widths;
}

double Bulk::reach(double x) const {
  const Gap gap = gap_to(x);
  if (!folds_) return 1 + gap.widths;
  const double fold = math::pow(gap.fold, fold_discount_);
  return traits_.is_log || low() == high() ? fold : std::max(fold, 1 + gap.widths);
}

std::optional<double> Bulk::suggestion(double x, bool is_invalid) const {
  const bool narrow = (low() > 0 && high() / 10 < low()) || (high() < 0 && low() / 10 > high());
  if (traits_.period || !std::isfinite(x) || !(narrow || is_invalid)) return std::nullopt;
  const auto within = [&](double y, double slack) {
    return y + slack * std::abs(y) >= low() && y - slack * std::abs(y) <= high();
  };
  const bool is_natural = !folds_ && low() > 0 && x < low() && !is_invalid;  // on the way to zero
  if (is_natural || within(x, 0)) return std::nullopt;
  for (const auto& [factor, places] : {std::pair(100.0, 2), std::pair(0.01, -2)}) {
    if (!within(x * factor, 1e-9)) continue;
    if (const auto y = shifted(x, places); y && within(*y, 0)) return y;
  }
  return std::nullopt;
}

}  // namespace pdr
