// Inputs on which comparable tools crash or answer wrongly.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/base/error.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

TEST(EdgeCases, ZeroInterquartileRange) {
  const Values rows = repeated(0, 99) + Values{7};
  EXPECT_NEAR(Fitted(rows).fit.bandwidth(), 0.295396, 1e-6);
  EXPECT_EQ(flagged(rows, 0.05), Values{7});
  EXPECT_EQ(flagged(rows, 0.01), Values{7});
}

TEST(EdgeCases, ConstantColumn) {
  const Values rows = repeated(3, 50);
  EXPECT_EQ(flagged(rows, 0.05), Values{});
  EXPECT_EQ(mpr(rows, 0.5), "{[3,3]}");
  Fitted fitted(rows);
  EXPECT_EQ(fitted.fit.rank(3), 0.5);
  EXPECT_EQ(fitted.fit.density(3), HUGE_VAL);
  EXPECT_EQ(fitted.fit.density(4), 0);
  EXPECT_EQ(fitted.fit.rank(4), 0.01);
}

TEST(EdgeCases, CommonValuesAreNotRare) {
  const Values rows = repeated(0, 60) + repeated(1, 40);
  EXPECT_EQ(flagged(rows, 0.05), Values{});
  EXPECT_EQ(Fitted(rows).fit.rank(1), 0.2);
}

TEST(EdgeCases, ValuesOneBitApart) {
  for (const auto& [a, b] : {std::pair{0.3, 0.1 + 0.2}, {0.0, 5e-324}}) {
    EXPECT_EQ(flagged(repeated(a, 50) + repeated(b, 50), 0.05), Values{});
  }
  EXPECT_TRUE(std::isfinite(column_of(repeated(0.3, 50) + repeated(0.1 + 0.2, 50)).density(0)));
}

TEST(EdgeCases, EvenlySpaced) {
  const Values rows = integers(1, 100);
  EXPECT_NEAR(Fitted(rows).fit.bandwidth(), 15.568, 1e-3);
  EXPECT_EQ(flagged(rows, 0.05), (Values{1, 2, 3, 98, 99, 100}));
  EXPECT_EQ(flagged(rows, 0.01), (Values{1, 100}));
  EXPECT_EQ(mpr(rows, 0.5), "{[26,75]}");
}

TEST(EdgeCases, NonFiniteValuesAreInvalid) {
  const Values rows = Values{NAN, HUGE_VAL, -HUGE_VAL} + integers(1, 100);
  EXPECT_EQ(flagged(rows, 0.05).size(), 9U);
  Column column = column_of(rows);
  for (const std::size_t row : {0, 1, 2}) {
    EXPECT_EQ(column.rank(row), 0);
    EXPECT_EQ(column.density(row), 0);
    EXPECT_EQ(column.flag(row, 0.001), true);
  }
  EXPECT_EQ(column_of({NAN}).flag(0, 0.05), true);
}

TEST(EdgeCases, SmallGroups) {
  const Values rows = integers(1, 9) + Values{100};
  EXPECT_EQ(flagged(rows, 0.05), Values{100});
  EXPECT_EQ(column_of(rows).flag(9, 0.01), std::nullopt);
  EXPECT_EQ(rows_needed(0.01), 50);
  EXPECT_EQ(rows_needed(0.03), 17);
}

TEST(EdgeCases, GrossErrorsDoNotHideEachOther) {
  EXPECT_EQ(flagged(integers(1, 17) + Values{999, 999}, 0.05), (Values{999, 999}));
  const Values near = {0.2, 0.21, 0.215, 0.22, 0.221, 0.225, 0.23, 0.235, 0.24, 0.25};
  EXPECT_EQ(flagged(near + Values{22.1, 24.5}, 0.05), (Values{22.1, 24.5}));
}

TEST(EdgeCases, OneTypoDoesNotSetTheBandwidth) {
  Values rows = repeated(100, 800) + Values{200};
  for (int i = 0; i < 199; ++i) rows.push_back(291 + i % 5);
  const Values with_typo = rows + Values{999999};
  EXPECT_NEAR(Fitted(with_typo).fit.bandwidth() / Fitted(rows).fit.bandwidth(), 1, 0.01);
  EXPECT_EQ(std::ranges::count(flagged(with_typo, 0.01), 200), 1);
}

TEST(EdgeCases, CountsMakeOneRange) {
  std::mt19937 random(1);
  Values rows(100000);
  std::ranges::generate(rows, [&] { return std::poisson_distribution<>(4.3)(random); });
  EXPECT_EQ(mpr(rows, 0.5), "{[3,5]}");
}

TEST(EdgeCases, IsolatedValuesRankByRemoteness) {
  Column column = column_of(integers(1, 97) + Values{1e3, 1e6, 1e9});
  EXPECT_EQ(column.rank(97), 2.0 / 99);
  EXPECT_EQ(column.rank(98), 1.0 / 99);
  EXPECT_EQ(column.rank(99), 0.005);
  Column far = column_of(integers(1, 97) + Values{1e200, 1e250, -1e308});
  EXPECT_EQ(far.rank(97), 2.0 / 99);
  EXPECT_EQ(far.rank(99), 0.005);
}

TEST(EdgeCases, ManyIsolatedValuesKeepTheFlaggedShare) {
  Values rows;
  for (int i = 0; i < 760; ++i) rows.push_back(1e-6 * i / 759);
  for (int i = 1; i <= 240; ++i) rows.push_back(i * i);
  EXPECT_EQ(flagged(rows, 0.01).size(), 10U);
}

TEST(EdgeCases, RangesEndAtObservedValues) {
  EXPECT_EQ(mpr(repeated(0, 60) + integers(1, 40), 0.9), "{[0,30]}");
  EXPECT_EQ(mpr(integers(1, 100) + integers(10001, 10100), 0.8, parse_options("bandwidth=10")),
            "{[11,90],[10011,10090]}");
  EXPECT_EQ(mpr(repeated(0, 500) + repeated(100, 500), 0.9), "{[0,0],[100,100]}");
}

TEST(EdgeCases, OneRow) {
  Column column = column_of({0}, parse_options("bandwidth=2"));
  EXPECT_NEAR(column.density(0), 0.199471, 1e-6);
  EXPECT_EQ(column.rank(0), 0.5);
}

TEST(EdgeCases, FarOutliersAreFlagged) {
  for (const Values& far : {Values{1e300}, Values{1e308, -1e308}}) {
    EXPECT_EQ(flagged(draw("normal", 999, 1) + far, 0.001), far);
  }
}

TEST(EdgeCases, FlagsIgnoreScaleAndOffset) {
  Values rows = draw("lognormal", 2000, 2);
  for (double& x : rows) x = std::round(20 * x);
  for (const auto& [scale, offset] :
       {std::pair{0x1p-300, 0.0}, {0x1p300, 0.0}, {1.0, 1.7e9}, {0x1p-1040, 0.0}}) {
    const auto moved = [scale = scale, offset = offset](Values values) {
      for (double& x : values) x = x * scale + offset;
      return values;
    };
    EXPECT_EQ(flagged(moved(rows), 0.05), moved(flagged(rows, 0.05))) << scale;
  }
}

TEST(EdgeCases, BothZerosAreOneValue) {
  EXPECT_EQ(Fitted(Values{0.0, -0.0}).fit.sample().size(), 1U);
  EXPECT_EQ(mpr({-0.0}, 1), "{[0,0]}");
}

TEST(EdgeCases, ALimitOverridesDensity) {
  const Values rows = Values{100.3} + repeated(100, 60) + integers(60, 99);
  EXPECT_GT(column_of(rows).rank(0), 0.3);
  Column column = column_of(rows, parse_options("upper_limit=100"));
  EXPECT_EQ(column.flag(0, 0.05), true);
  EXPECT_EQ(column.flag(1, 0.05), false);
  EXPECT_EQ(column.rank(0), 0);
}

TEST(Options, HaveOneCanonicalText) {
  EXPECT_EQ(pdr::to_text(parse_options(" Scale = LOG,lower_limit=-0.0, adjust=1.50")),
            "adjust=1.5, lower_limit=0, scale=log");
  EXPECT_EQ(pdr::to_text(parse_options("scale=linear")), "");
  for (const char* bad :
       {"bandwidth=0", "bandwidth=NaN", "bandwidth=1x", "adjust=inf", "scael=log", "scale=ln",
        "scale", "adjust=1,adjust=1", "lower_limit=2,upper_limit=1"}) {
    EXPECT_THROW(parse_options(bad), Error) << bad;
  }
}

}  // namespace
}  // namespace pdr::test
