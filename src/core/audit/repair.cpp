#include "core/audit/repair.hpp"

#include <charconv>
#include <chrono>
#include <numbers>
#include <numeric>

#include "core/base/decimal.hpp"
#include "core/base/math.hpp"
#include "core/base/text.hpp"

namespace pdr {
namespace {

constexpr double kSecondsInDay = 86400;

std::optional<double> number_in(const std::string& text) {
  double number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  return read.ec == std::errc() ? std::optional(number) : std::nullopt;
}

// Moves the decimal point, so that 0.994 gives 99.4 and not 99.39999999999999.
std::optional<double> shifted(double x, int places) {
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), &digits.back(), x, std::chars_format::scientific, 14);
  const std::string text = digits.data();
  const std::size_t exponent = text.find('e') + 1;
  return number_in(text.substr(0, exponent) +
                   std::to_string(std::stoi(text.substr(exponent)) + places));
}

// The same day and time so many years later. `day` is the length of one in the value's units.
std::optional<double> years_later(double value, double day, int years) {
  namespace chrono = std::chrono;
  constexpr chrono::sys_days kEpoch = chrono::year(2000) / 1 / 1;
  const double days = std::floor(value / day);
  if (std::abs(days) > 5e6) return std::nullopt;
  const chrono::year_month_day date(kEpoch + chrono::days(static_cast<int>(days)));
  const chrono::sys_days later(date + chrono::years(years));
  return value + (static_cast<double>((later - kEpoch).count()) - days) * day;
}

class Search {
 public:
  Search(double value, const Expectation& expectation) : value_(value), expected_(expectation) {
    for (const Span& span : expectation.usual) {
      if (span.low == 0 && span.high == 0) continue;
      width_ += span.high - span.low;
      const bool has_one_sign = span.low > 0 || span.high < 0;
      decades_ += has_one_sign ? std::abs(decades_in(span.high / span.low)) : 1;
      if (std::abs(std::midpoint(span.low, span.high) - value) < std::abs(middle_ - value)) {
        middle_ = std::midpoint(span.low, span.high);
      }
    }
  }

  std::optional<Repair> run() {
    if (!std::isfinite(middle_)) return std::nullopt;
    if (expected_.type == ColumnType::date) try_centuries(1);
    if (expected_.type == ColumnType::timestamp) try_centuries(kSecondsInDay);
    if (expected_.type != ColumnType::number && expected_.type != ColumnType::interval)
      return best_;
    if (value_ == 0) return best_;
    offer(-value_, Kind::unit, expected_.has_one_sign ? 0.05 : width_ / std::abs(2 * value_), 0.3);
    if (middle_ > 1500 && middle_ < 2200 && expected_.decimals == 0) try_centuries(0);
    if (value_ / middle_ > 0) try_factors();
    if (expected_.type == ColumnType::number && expected_.is_surely_wrong) try_swapped_digits();
    return best_;
  }

 private:
  static bool is_within(std::span<const Span> spans, double x) {
    return std::ranges::any_of(spans, [=](const Span& span) { return span.holds(x); });
  }

  // The kinds come in the order of how common they are, so a later one must be far neater.
  void offer(std::optional<double> candidate, Kind kind, double chance, double most_chance) {
    if (!candidate || !(chance <= most_chance) || !is_within(expected_.possible, *candidate) ||
        is_within(expected_.possible, value_) || (best_ && chance > best_->chance / 10)) {
      return;
    }
    best_ = {*candidate, kind, is_within(expected_.usual, *candidate) ? chance : 2 * chance};
  }

  // With no length of a day, the values are years.
  void try_centuries(double day) {
    const double year = day > 0 ? 365.25 * day : 1;
    for (const int years : {100, -100, 1000, -1000, 1900, 2000, 200, -200}) {
      offer(day > 0 ? years_later(value_, day, years) : value_ + years, Kind::unit,
            width_ / (100 * year), day > 0 ? 0.8 : 0.5);
    }
  }

  void try_factors() {
    const bool is_in_tail = expected_.unbroken.holds(value_);
    const double places =
        (math::log(std::abs(middle_)) - math::log(std::abs(value_))) / std::numbers::ln10;
    for (const double whole : {std::round(places), std::floor(places), std::ceil(places)}) {
      if (std::abs(whole) < (is_in_tail ? 2 : 1) || std::abs(whole) > 9) continue;
      offer(shifted(value_, static_cast<int>(whole)), Kind::unit, decades_, 0.6);
    }
    if (best_ && best_->value != -value_) best_->is_decimal = true;
    if (!expected_.is_surely_wrong || is_in_tail) return;
    // Kilometres in a mile, pounds in a kilogram, centimetres in an inch, and feet in a metre.
    constexpr std::array kUnits = {1.609344, 2.2046226, 2.54, 3.2808399};
    for (const double factor : kUnits) {
      const double converted = places > 0 ? value_ * factor : value_ / factor;
      offer(rounded_to(converted, expected_.decimals), Kind::unit, 2 * kUnits.size() * decades_,
            0.15);
    }
  }

  void try_swapped_digits() {
    std::string text = to_text(value_);
    if (text.size() > 8 || text.find('e') != std::string::npos) return;
    const double chance =
        static_cast<double>(text.size()) * width_ / std::abs(value_ - middle_) / 2;
    const std::size_t first = text[0] == '-' ? 1 : 0;
    for (std::size_t i = first; i + 1 < text.size(); ++i) {
      const std::size_t next = text[i + 1] == '.' ? i + 2 : i + 1;
      // Nobody meant to write 05.
      if (text[i] == '.' || (i == first && text[i + 1] == '0')) continue;
      std::swap(text[i], text[next]);
      offer(number_in(text), Kind::swap, chance, 0.08);
      std::swap(text[i], text[next]);
    }
  }

  double value_;
  const Expectation& expected_;
  double width_ = 0;  // of the usual values, and the same in powers of ten
  double decades_ = 0;
  double middle_ = HUGE_VAL;  // of the nearest of them
  std::optional<Repair> best_;
};

}  // namespace

Expectation Expectation::of_row(const ColumnLaw& law, ColumnType type, int decimals,
                                Vector<Span> usual, Vector<Span> possible) {
  for (Span& span : possible) span = {span.low - law.step() / 2, span.high + law.step() / 2};
  return {std::move(usual), std::move(possible), type, decimals, law.sign() != 0};
}

Expectation Expectation::of_column(const ColumnLaw& law, ColumnType type, int decimals) {
  Expectation expectation =
      of_row(law, type, decimals, law.spans_within(kUsual), law.spans_within(kPossible));
  expectation.unbroken = law.unbroken();
  return expectation;
}

double Repair::evidence() const { return std::clamp(-decades_in(chance), 0.0, 2.5); }

std::optional<Repair> find_repair(double value, const Expectation& expectation) {
  return Search(value, expectation).run();
}

double rounded_to(double value, int decimals) {
  const double scale = power_of_ten(std::abs(decimals));
  const double rounded =
      decimals >= 0 ? std::round(value * scale) / scale : std::round(value / scale) * scale;
  return std::isfinite(rounded) ? rounded + 0.0 : value;
}

}  // namespace pdr
