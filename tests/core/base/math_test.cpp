#include "core/base/math.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <boost/math/special_functions/erf.hpp>
#include <limits>
#include <numbers>
#include <random>
#include <string>

#include "core/support.hpp"

namespace pdr::test {
namespace {

using Limits = std::numeric_limits<double>;
using Function = double (*)(double);
using Reference = long double (*)(long double);

// Zeros, the ends of the subnormal and normal numbers, infinities, NaN and a few plain numbers.
Values special() {
  Values values = {Limits::quiet_NaN()};
  for (const double x : {0.0, Limits::denorm_min(), Limits::min(), 0.5, 1.0, 2.0, 3.0, 708.0, 710.0,
                         745.0, 746.0, 1024.0, 1074.0, 1e300, Limits::max(), HUGE_VAL}) {
    values.insert(values.end(), {x, -x});
  }
  return values;
}

Values between(double low, double high) {
  Values values = draw("uniform", 50000, 1);
  for (double& x : values) x = low + (high - low) * x;
  return values;
}

// Of both signs and every exponent.
Values any_doubles(std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  Values values(50000);
  for (double& x : values) x = std::bit_cast<double>(random());
  return values;
}

Values arguments() {
  return special() + any_doubles() + between(-1100, 1100) + between(-30, 30) + between(-3, 3) +
         between(0.999, 1.001) + between(-1e-15, 1e-15) + between(0, 1e-308);
}

// In units of the last place. A wrong zero, infinity or NaN is infinitely wrong.
double error_of(double got, long double exact) {
  const auto rounded = static_cast<double>(exact);
  if (std::isnan(rounded) || std::isnan(got)) {
    return std::isnan(rounded) && std::isnan(got) ? 0 : HUGE_VAL;
  }
  if (exact == 0 || std::isinf(rounded)) {
    return got == rounded && std::signbit(got) == std::signbit(rounded) ? 0 : HUGE_VAL;
  }
  const long double unit = std::ldexp(1.0L, std::max(std::ilogb(exact) - 52, -1074));
  return static_cast<double>(std::abs(got - exact) / unit);
}

// A subnormal result is rounded twice, and so is allowed one whole unit.
bool is_within(double ulps, double got, long double exact) {
  return error_of(got, exact) < (std::abs(exact) < Limits::min() ? std::max(ulps, 1.0) : ulps);
}

void expect_within(double ulps, Function function, Reference reference, const Values& xs) {
  for (const double x : xs) {
    ASSERT_TRUE(is_within(ulps, function(x), reference(x)))
        << error_of(function(x), reference(x)) << " ulp at " << std::hexfloat << x;
  }
}

TEST(Math, ExpIsWithinAnUlp) { expect_within(1, math::exp, expl, arguments()); }
TEST(Math, LogIsWithinAnUlp) { expect_within(1, math::log, logl, arguments()); }
TEST(Math, Log1pIsWithinAnUlp) { expect_within(1, math::log1p, log1pl, arguments()); }
TEST(Math, Exp2IsRoundedOnce) { expect_within(0.51, math::exp2, exp2l, arguments()); }
TEST(Math, Log2IsRoundedOnce) { expect_within(0.51, math::log2, log2l, arguments()); }
TEST(Math, Log10IsRoundedOnce) { expect_within(0.51, math::log10, log10l, arguments()); }
TEST(Math, ErfcIsRoundedOnce) { expect_within(0.51, math::erfc, erfcl, arguments()); }

TEST(Math, CosPiIsRoundedOnce) {
  const Reference reference = [](long double x) {
    return std::sin(std::numbers::pi_v<long double> * (0.5L - std::abs(std::remainder(x, 2.0L))));
  };
  expect_within(0.51, math::cos_pi, reference, arguments());
}

TEST(Math, NormalQuantileIsRoundedOnce) {
  const Reference reference = [](long double p) -> long double {
    if (p == 0.5) return 0;
    if (p == 0 || p == 1) return p == 0 ? -HUGE_VAL : HUGE_VAL;
    if (!(p > 0 && p < 1)) return Limits::quiet_NaN();
    return -std::numbers::sqrt2_v<long double> * boost::math::erfc_inv(2 * p);
  };
  expect_within(0.51, math::normal_quantile, reference,
                arguments() + between(0, 1) + between(0.5 - 1e-14, 0.5 + 1e-14));
}

void expect_pow_and_hypot(double x, double y) {
  ASSERT_TRUE(is_within(0.51, math::pow(x, y), powl(x, y))) << std::hexfloat << x << ", " << y;
  ASSERT_TRUE(is_within(1.5, math::hypot(x, y), hypotl(x, y))) << std::hexfloat << x << ", " << y;
}

TEST(Math, PowAndHypotAreRightOnAnyPair) {
  for (const double x : special()) {
    for (const double y : special()) expect_pow_and_hypot(x, y);
  }
  const Values xs = arguments();
  const Values exponents = between(-760, 760);
  const Values others = any_doubles(2);
  for (std::size_t i = 0; i < xs.size() && !HasFailure(); ++i) {
    const double y = exponents[i * 7 % exponents.size()] / std::log(std::abs(xs[i]));
    for (const double second : {y, std::round(y), -0.2, xs[i] / 3, others[i % others.size()]}) {
      expect_pow_and_hypot(xs[i], second);
    }
  }
}

TEST(Math, PowersOfTwoAndTenAreExact) {
  for (int k = -1074; k <= 1023; ++k) {
    EXPECT_EQ(math::exp2(k), std::ldexp(1, k));
    EXPECT_EQ(math::log2(std::ldexp(1, k)), k);
  }
  for (int k = -307; k <= 308; ++k) {
    const double power = std::stod("1e" + std::to_string(k));
    EXPECT_EQ(math::log10(power), k);
    if (k == 23) continue;  // 1e23 lies exactly halfway between two doubles
    EXPECT_EQ(math::pow(10, k), power) << k;
  }
}

// A sorted sample must stay sorted on the log scale, and on the way back.
TEST(Math, ExpAndLogNeverFall) {
  Values xs = arguments();
  for (int k = -1074; k <= 1023; ++k) {  // where the power of two that is taken out changes
    for (double x : {std::ldexp(std::numbers::sqrt2, k), (k + 0.5) * std::numbers::ln2}) {
      for (int i = 0; i < 4; ++i) x = std::nextafter(x, -HUGE_VAL);
      for (int i = 0; i < 8; ++i) xs.push_back(x = std::nextafter(x, HUGE_VAL));
    }
  }
  for (const double x : xs) {
    const double next = std::nextafter(x, HUGE_VAL);
    ASSERT_FALSE(math::log(next) < math::log(x)) << std::hexfloat << x;
    ASSERT_FALSE(math::exp(next) < math::exp(x)) << std::hexfloat << x;
  }
}

void expect_same_bits(Function one, void (*all)(Doubles, std::span<double>)) {
  const Values xs = arguments();
  on_every_target([&] {
    for (const std::size_t size : {0UL, 1UL, 7UL, 129UL, xs.size()}) {
      Values apart(size);
      Values in_place(xs.data(), xs.data() + size);
      all(in_place, apart);
      all(in_place, in_place);
      for (std::size_t i = 0; i < size; ++i) {
        ASSERT_EQ(error_of(apart[i], one(xs[i])), 0) << std::hexfloat << xs[i];
        ASSERT_EQ(error_of(in_place[i], one(xs[i])), 0) << std::hexfloat << xs[i];
      }
    }
  });
}

TEST(Math, ArraysGetTheBitsOfSingleValues) {
  expect_same_bits(math::exp, math::exp);
  expect_same_bits(math::log, math::log);
}

}  // namespace
}  // namespace pdr::test
