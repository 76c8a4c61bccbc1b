// Numbers of about 32 digits, each held as the sum of two doubles. They stand in for long double,
// whose precision differs between processors.
//
// The rounding error of a sum or a product of doubles is itself a double, and a few more operations
// find it (Dekker 1971, "A floating-point technique for extending the available precision").
// Operands must be finite and below 1e300.
#pragma once

namespace pdr {

struct DoubleDouble {
  double high;  // the nearest double
  double low;

  constexpr DoubleDouble(double high = 0, double low = 0) : high(high), low(low) {}

  static constexpr DoubleDouble sum(double a, double b) {
    const double rounded = a + b;
    const double from_b = rounded - a;
    return {rounded, (a - (rounded - from_b)) + (b - from_b)};
  }

  static constexpr DoubleDouble product(double a, double b) {
    const auto [a1, a2] = halves(a);
    const auto [b1, b2] = halves(b);
    const double rounded = a * b;
    return {rounded, a1 * b1 - rounded + a1 * b2 + a2 * b1 + a2 * b2};
  }

  friend constexpr DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }
  friend constexpr DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

  friend constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    return corrected(sum(a.high, b.high), a.low + b.low);
  }

  friend constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    return corrected(product(a.high, b.high), a.high * b.low + a.low * b.high);
  }

  friend constexpr DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
    const double quotient = a.high / b.high;
    return corrected(quotient, (a - b * quotient).high / b.high);
  }

 private:
  // Two parts of 26 bits each, whose products are exact.
  static constexpr DoubleDouble halves(double a) {
    const double scaled = a * (0x1p27 + 1);
    const double leading = scaled - (scaled - a);
    return {leading, a - leading};
  }

  static constexpr DoubleDouble corrected(DoubleDouble a, double correction) {
    const double rest = a.low + correction;
    const double rounded = a.high + rest;
    return {rounded, rest - (rounded - a.high)};
  }
};

}  // namespace pdr
