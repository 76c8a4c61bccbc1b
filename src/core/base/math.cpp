// The quick functions: exp, log, log1p and hypot.
//
// exp and log take a power of two out of the argument and use a polynomial for the rest (Cody and
// Waite 1980, "Software Manual for the Elementary Functions"). The terms are so arranged that only
// the last addition rounds much. On ordinary arguments there is no table and no branch, so the
// compiler turns the very same steps into the SIMD loops of the array forms.
#include "core/base/math.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

#include "core/base/host.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/base/math.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#ifndef PDR_MATH_STEPS
#define PDR_MATH_STEPS
namespace pdr::math {
namespace {

// The high part of ln 2 has 40 bits, so its product with any exponent is exact.
constexpr double kLn2High = 0x1.62e42fefa2p-1;
constexpr double kLn2Low = 0x1.9ef35793c7673p-41;
// Adding this rounds a number to a whole one, and leaves that in the low bits of the sum.
constexpr double kRounder = 0x1.8p52;

HWY_INLINE std::uint64_t bits_of(double x) { return std::bit_cast<std::uint64_t>(x); }
HWY_INLINE double from_bits(std::uint64_t bits) { return std::bit_cast<double>(bits); }

// exp(x) / 2^k, where k is the whole number nearest x / ln 2.
HWY_INLINE double exp_reduced(double x, double k) {
  // Chebyshev interpolation of (exp(r) - 1 - r) / r^2 for |r| up to ln(2) / 2.
  constexpr std::array c = {0.5000000000000001,     0.16666666666666669,    0.041666666666624136,
                            0.008333333333330063,   0.001388888891720967,   0.00019841269863050506,
                            2.4801521302241082e-05, 2.7557268464831627e-06, 2.7620085455018414e-07,
                            2.510038319586702e-08};
  const double high = x - k * kLn2High;
  const double low = k * kLn2Low;
  const double r = high - low;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double middle = (c[2] + c[3] * r) + r2 * (c[4] + c[5] * r);
  const double last = (c[6] + c[7] * r) + r2 * (c[8] + c[9] * r);
  const double rest = r2 * (c[0] + c[1] * r) + (r4 * (middle + r4 * last) - low);
  return 1 + (high + rest);
}

// ln(2^k (1 + f)) + correction, for 1 + f from sqrt(1/2) to sqrt(2). With s = f / (2 + f),
// ln(1 + f) = 2 atanh(s) = f - f^2 / 2 + s (f^2 / 2 + 2 s^2 / 3 + 2 s^4 / 5 + ...).
HWY_INLINE double log_reduced(double k, double f, double correction) {
  // Chebyshev interpolation of 2/3 + 2 z / 5 + 2 z^2 / 7 + ..., where z is s^2.
  constexpr std::array c = {0.666666666666667,   0.3999999999989945,  0.28571428626001427,
                            0.22222211130560726, 0.18182889433757515, 0.15331711346672997,
                            0.14616576421644387};
  const double s = f / (2 + f);
  const double z = s * s;
  const double z2 = z * z;
  const double series =
      z * ((c[0] + c[1] * z) + z2 * (c[2] + c[3] * z) + z2 * z2 * ((c[4] + c[5] * z) + z2 * c[6]));
  const double half_square = 0.5 * f * f;
  const double small = s * (half_square + series) + (k * kLn2Low + correction);
  return k * kLn2High + (f - (half_square - small));
}

struct Exp {
  static HWY_INLINE bool is_ordinary(double x) { return std::abs(x) < 708; }

  static HWY_INLINE double ordinary(double x) {
    const double rounded = x * std::numbers::log2e + kRounder;
    return from_bits(bits_of(exp_reduced(x, rounded - kRounder)) + (bits_of(rounded) << 52));
  }

  static double unusual(double x) {
    if (!(std::abs(x) < 750)) return x < 0 ? 0 : x + HUGE_VAL;
    const double k = x * std::numbers::log2e + kRounder - kRounder;
    return std::ldexp(exp_reduced(x, k), static_cast<int>(k));
  }
};

struct Log {
  // Positive and normal. One comparison and no `&&`, which would be a branch.
  static HWY_INLINE bool is_ordinary(double x) { return (bits_of(x) >> 52) - 1 < 2046; }

  // ln(2^shift x) + correction. Adding -0 changes nothing, so that default costs no step.
  static HWY_INLINE double ordinary(double x, double shift = 0, double correction = -0.0) {
    const std::uint64_t exponent =
        (bits_of(x) + bits_of(1) - bits_of(std::numbers::sqrt2 / 2)) >> 52;
    const double k = from_bits(bits_of(kRounder) + exponent) - (kRounder + 1023 - shift);
    return log_reduced(k, from_bits(bits_of(x) + bits_of(1) - (exponent << 52)) - 1, correction);
  }

  static double unusual(double x) {
    if (x == 0) return -HUGE_VAL;
    if (x < 0) return std::numeric_limits<double>::quiet_NaN();
    return std::isfinite(x) ? ordinary(x * 0x1p54, -54) : x;
  }
};

template <class Function>
HWY_INLINE double apply(double x) {
  return HWY_LIKELY(Function::is_ordinary(x)) ? Function::ordinary(x) : Function::unusual(x);
}

}  // namespace
}  // namespace pdr::math
#endif

HWY_BEFORE_NAMESPACE();
namespace pdr::math::HWY_NAMESPACE {

// Takes every argument of a block for an ordinary one, and then mends the results of the others.
template <class Function>
HWY_INLINE void apply_to_all(std::span<const double> x, std::span<double> results) {
  constexpr std::size_t kBlock = 128;
  HWY_ALIGN std::array<double, kBlock> saved;
  for (std::size_t start = 0; start < x.size(); start += kBlock) {
    const std::size_t size = std::min(kBlock, x.size() - start);
    std::uint64_t unusual = 0;
    for (std::size_t i = 0; i < size; ++i) {
      saved[i] = x[start + i];
      results[start + i] = Function::ordinary(saved[i]);
      unusual += Function::is_ordinary(saved[i]) ? 0 : 1;
    }
    for (std::size_t i = 0; unusual > 0; ++i) {
      if (Function::is_ordinary(saved[i])) continue;
      results[start + i] = Function::unusual(saved[i]);
      --unusual;
    }
    poll_at(start + size - 1);
  }
}

void exp_all(std::span<const double> x, std::span<double> to) { apply_to_all<Exp>(x, to); }
void log_all(std::span<const double> x, std::span<double> to) { apply_to_all<Log>(x, to); }

}  // namespace pdr::math::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr::math {

HWY_EXPORT(exp_all);
HWY_EXPORT(log_all);

void exp(std::span<const double> x, std::span<double> results) {
  HWY_DYNAMIC_DISPATCH(exp_all)(x, results);
}

void log(std::span<const double> x, std::span<double> results) {
  HWY_DYNAMIC_DISPATCH(log_all)(x, results);
}

double exp(double x) { return apply<Exp>(x); }
double log(double x) { return apply<Log>(x); }

double log1p(double x) {
  if (x > -0.29 && x < 0.41) return x == 0 ? x : log_reduced(0, x, 0);
  const double sum = 1 + x;
  if (!Log::is_ordinary(sum)) return Log::unusual(sum);
  return Log::ordinary(sum, 0, (x - (sum - 1)) / sum);  // with what the sum lost to rounding
}

double hypot(double x, double y) {
  if (std::isinf(x) || std::isinf(y)) return HUGE_VAL;
  const double larger = std::max(std::abs(x), std::abs(y));
  const double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
  x *= scale;
  y *= scale;
  return std::sqrt(x * x + y * y) / scale;
}

}  // namespace pdr::math
#endif
