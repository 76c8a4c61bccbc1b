#include "core/base/decimal.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<double, kMostExactDecimals + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

// For 0 <= x < 2^52, without the library call that x86-64's baseline needs.
double nearest_whole(double x) { return x + 0x1p52 - 0x1p52; }

}  // namespace

double power_of_ten(int exponent) {
  return exponent >= 0 && exponent <= kMostExactDecimals ? kPowersOfTen[exponent]
                                                         : math::pow(10.0, exponent);
}

int decimal_places(Doubles values) {
  constexpr double kSlack = 2 * std::numeric_limits<double>::epsilon();
  int places = 0;
  double scale = 1;
  for (std::size_t i = 0; i < values.size(); ++i) {
    while (places < std::numeric_limits<double>::max_exponent10) {
      const double scaled = std::abs(values[i]) * scale;
      if (scaled >= 0x1p52 || std::abs(scaled - nearest_whole(scaled)) <= kSlack * scaled) break;
      scale = power_of_ten(++places);
    }
    poll_at(i);
  }
  return places;
}

std::optional<double> short_decimal(float number, int most_digits) {
  if (number == 0) return number;
  const float size = std::abs(number);
  if (!(size >= 1e-4F && size < 1e6F)) return std::nullopt;

  // A float holds any 6 digits, so trying 6 also finds every shorter decimal.
  const int binary_exponent = static_cast<int>(std::bit_cast<std::uint32_t>(size) >> 23) - 127;
  int places = 5 - ((binary_exponent * 1233) >> 12);  // 1233 / 4096 is log10(2)
  if (size * kPowersOfTen[places] >= 1e6) --places;
  for (int digits = 6; digits <= most_digits; ++digits, ++places) {
    const double decimal = nearest_whole(size * kPowersOfTen[places]) / kPowersOfTen[places];
    if (static_cast<float>(decimal) == size) return std::copysign(decimal, number);
  }
  return std::nullopt;
}

// An odd multiple of 2^-k has k decimal places.
bool has_short_expansion(float number) {
  constexpr double kTwelveDigits = 1e12;
  double doubled = std::abs(number);
  if (!(doubled < 0x1p24)) return true;
  for (double digits = doubled; doubled != nearest_whole(doubled); doubled *= 2) {
    if ((digits *= 10) >= kTwelveDigits) return false;
  }
  return true;
}

}  // namespace pdr
