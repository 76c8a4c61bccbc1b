// The numbers that label an axis.
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/base/math.hpp"
#include "core/base/text.hpp"
#include "core/plot/axis.hpp"
#include "core/plot/svg.hpp"

namespace pdr::plot {
namespace {

// Read from text, so that 3e-1 prints as 0.3. NaN if no double holds it.
double decimal(long long digits, int exponent) {
  const std::string text = std::to_string(digits) + 'e' + std::to_string(exponent);
  double value = std::nan("");
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// Multiples of 1, 2 or 5 times a power of ten: up to about `count` of them, from low to high.
std::vector<double> even_values(const Span& span, double count, double least_step) {
  const double wanted =
      std::max({span.part(1 / count), least_step, 1e-322, std::max(-span.low, span.high) * 1e-15});
  const auto exponent = static_cast<int>(std::floor(math::log10(wanted)));
  long long multiple = 1;
  for (const int next : {2, 5, 10}) {
    if (decimal(multiple, exponent) < wanted) multiple = next;
  }
  const double step = decimal(multiple, exponent);
  std::vector<double> values;
  if (!(step > 0)) return values;
  for (auto k = std::llround(span.low / step) - 1; k <= std::llround(span.high / step) + 1; ++k) {
    const double value = decimal(k * multiple, exponent);
    if (value >= span.low && value <= span.high) values.push_back(value);
  }
  return values;
}

}  // namespace

std::vector<double> Axis::round_values(double count) const {
  const Span span{value_of(extent_.bulk.low), value_of(extent_.bulk.high)};
  if (const double turn = extent_.turn;
      turn > 0 && span.part(1) == turn && std::fmod(turn, 4) == 0) {
    const int parts = count >= 6 && std::fmod(turn, 6) == 0 ? 6 : 4;
    std::vector<double> values;
    for (int i = 0; i <= parts; ++i) values.push_back(span.low + turn / parts * i);
    return values;
  }
  const double decades = extent_.log ? extent_.bulk.part(1 / math::log(10.0)) : 0;
  if (decades < 1) return even_values(span, count, extent_.whole ? 1 : 0);

  std::vector<double> values;
  const Span exponents{extent_.bulk.low / math::log(10.0) - 1, math::log10(span.high) + 1e-9};
  for (const double exponent : even_values(exponents, count + 1, 1)) {
    for (const int multiple : {1, 2, 5}) {
      if (multiple > 1 && 3 * decades > 1.5 * count) break;
      const double value = decimal(multiple, static_cast<int>(exponent));
      if (value >= span.low * (1 - 1e-12) && value <= span.high * (1 + 1e-12)) {
        values.push_back(value);
      }
    }
  }
  return values;
}

std::vector<Tick> Axis::ticks(double length, bool upright) const {
  std::vector<Tick> ticks;
  const auto room = [&](const Tick& tick) {
    return (upright ? kFontSize + 3 : text_width(tick.label) + 8) / length;
  };
  const auto add = [&](const Tick& tick) {
    const bool clear = std::ranges::all_of(ticks, [&](const Tick& other) {
      return std::abs(tick.place - other.place) >= (room(tick) + room(other)) / 2;
    });
    if (clear) ticks.push_back(tick);
    return clear;
  };

  // As many in the bulk as will all fit.
  double count = std::max(4.0, length * places_.part(1) / (upright ? 32 : 46));
  for (bool all_fit = false; !all_fit && count >= 2; count /= 1.4) {
    ticks.clear();
    all_fit = true;
    for (const double value : round_values(count)) {
      all_fit = add({place_of_value(value), to_text(value)}) && all_fit;
    }
  }

  // The end of a strip matters more than any of those, and powers of ten within it less.
  const std::vector<Tick> in_bulk = std::exchange(ticks, {});
  if (places_.low > 0) add({0, label(value_of(extent_.all.low))});
  if (places_.high < 1) add({1, label(value_of(extent_.all.high))});
  for (const Tick& tick : in_bulk) add(tick);
  for (const Span strip : {Span{0, places_.low}, Span{places_.high, 1}}) {
    if (strip.low == strip.high) continue;
    const double middle = value_of(position_at((strip.low + strip.high) / 2));
    const double power = std::round(math::log10(std::max(std::abs(middle), 1e-300)));
    const double value = std::copysign(decimal(1, static_cast<int>(power)), middle);
    const double place = place_of_value(value);
    if (place > strip.low && place < strip.high) add({place, to_text(value)});
  }
  return ticks;
}

std::string number_text(double x, int digits) {
  // Zeros in place of the last digits of a whole number would save no room.
  if (std::abs(x) >= math::pow(10, digits) && std::abs(x) < 1e15) return to_text(std::round(x));
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), x,
                                  std::chars_format::scientific, digits - 1)
                        .ptr;
  std::from_chars(text.data(), end, x);
  return to_text(x);
}

std::string count_text(double count, const std::string& noun) {
  std::string text = to_text(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return noun.empty() ? text : text + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace pdr::plot
