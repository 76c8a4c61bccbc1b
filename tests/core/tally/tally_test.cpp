#include <gtest/gtest.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <random>

#include "core/base/decimal.hpp"
#include "core/base/error.hpp"
#include "core/support.hpp"
#include "core/tally/accumulator.hpp"
#include "core/tally/search.hpp"
#include "core/tally/search_tree.hpp"
#include "core/tally/sort.hpp"
#include "core/tally/statistics.hpp"
#include "core/tally/value_filter.hpp"

namespace pdr::test {
namespace {

Values any_doubles(std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const Values special = {0, 5e-324, -5e-324, 1e-310, HUGE_VAL, -HUGE_VAL, 1, 1 + 0x1p-52};
  Values values;
  while (values.size() < count) {
    const double x =
        random() % 4 == 0 ? special[random() % special.size()] : std::bit_cast<double>(random());
    if (!std::isnan(x)) values.push_back(x);
  }
  return values;
}

TEST(Sort, AgreesWithTheStandardSort) {
  on_every_target([] {
    for (const std::size_t count : {0, 1, 2, 50, 95, 96, 1000, 20000}) {
      const Values values = any_doubles(count, count);
      Values expected = values;
      std::ranges::sort(expected);
      Values sorted = values;
      sort_values(sorted);
      EXPECT_EQ(sorted, expected);

      Vector<Index> order = ascending_order(values);
      std::ranges::transform(order, sorted.begin(), [&](Index i) { return values[i]; });
      EXPECT_EQ(sorted, expected);
      std::ranges::sort(order);
      EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
    }
  });
}

TEST(Sort, SplitsALargeArrayWhoseMedianIsItsMinimum) {
  Values values = repeated(1, 6'000'000) + draw("exponential", 200'000, 1);
  for (std::size_t i = 6'000'000; i < values.size(); ++i) values[i] += 1;
  std::ranges::reverse(values);
  sort_values(values);
  EXPECT_TRUE(std::ranges::is_sorted(values));
  EXPECT_EQ(std::ranges::count(values, 1.0), 6'000'000);
}

TEST(Search, AgreesWithLowerBound) {
  for (const int size : {0, 1, 2, 3, 7, 64, 100}) {
    const Values sorted = integers(1, size);
    Values xs;
    for (int i = 0; i <= 2 * size + 2; ++i) xs.push_back(i / 2.0);
    for (const double x : xs) {
      const std::size_t expected = std::ranges::lower_bound(sorted, x) - sorted.begin();
      EXPECT_EQ(count_below(sorted, x), expected);
      EXPECT_EQ(count_leading(sorted, [&](double v) { return v < x; }), expected);
    }
  }
}

TEST(SearchTree, AgreesWithLowerBoundWhereverNodesEnd) {
  on_every_target([] {
    for (const int size : {0, 1, 255, 256, 257, 271, 272, 4095, 4096, 4113, 70'001}) {
      Values sorted = integers(1, size);
      for (double& x : sorted) x = x < 1000 ? x : std::floor(x / 200) * 200;  // runs across nodes
      Values xs = {-HUGE_VAL, HUGE_VAL, NAN};
      for (int i = 0; i <= 2 * size + 2; ++i) xs.push_back(i / 2.0);
      const SearchTree tree(sorted);
      std::vector<Index> together(xs.size());
      tree.count_below(xs, together);
      for (std::size_t i = 0; i < xs.size(); ++i) {
        const std::size_t expected = std::ranges::lower_bound(sorted, xs[i]) - sorted.begin();
        ASSERT_EQ(tree.count_below(xs[i], sorted), expected) << size;
        ASSERT_EQ(together[i], expected) << size;
      }
    }
  });
}

TEST(ValueFilter, HoldsItsValuesAndFewOthers) {
  for (const Values& values : {integers(0, 20'000), draw("lognormal", 20'000, 1)}) {
    const ValueFilter filter(values);
    int mistaken = 0;
    for (const double x : values) {
      ASSERT_TRUE(filter.may_hold(x));
      mistaken += filter.may_hold(x + 0.5) ? 1 : 0;
    }
    EXPECT_LT(mistaken, 500);
  }
  EXPECT_TRUE(ValueFilter(Values{0}).may_hold(-0.0));
}

TEST(ValueFilter, ChangesNoAnswerOfAFit) {
  const Values rows = draw("lognormal", 5000, 1);
  const Values fresh = draw("lognormal", 100, 2);
  Fitted unfiltered(rows);
  Fitted filtered(rows);
  for (const double x : draw("lognormal", 1000, 3)) filtered.fit.rank(x);
  for (const double x : rows + fresh) {
    ASSERT_EQ(filtered.fit.rank(x), unfiltered.fit.rank(x));
  }
}

void expect_tally_of(const Tally& tally, const Values& rows) {
  std::map<double, double> expected;
  for (const double x : rows) {
    if (std::isfinite(x)) ++expected[x];
  }
  ASSERT_EQ(tally.values.size(), expected.size());
  std::size_t i = 0;
  double valid = 0;
  for (const auto& [value, count] : expected) {
    ASSERT_EQ(tally.values[i], value);
    ASSERT_EQ(tally.counts[i++], count);
    valid += count;
  }
  EXPECT_EQ(tally.rows, valid);
  EXPECT_EQ(tally.invalid, static_cast<double>(rows.size()) - valid);
}

TEST(Accumulator, GivesOneTallyHoweverTheRowsArrive) {
  const Values odd = {NAN, HUGE_VAL, -0.0, 0.0};
  for (const Values& rows : {odd, draw("normal", 30000, 1) + odd, odd + draw("rounded", 30000, 2),
                             draw("rounded", 9000, 3) + draw("normal", 20000, 4)}) {
    expect_tally_of(tally_of_rows(rows), rows);
    Accumulator plain;
    Accumulator weighted;
    Accumulator in_parts;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      plain.add(rows[i]);
      if (i == 13001) plain.tally();
      weighted.add(rows[i], 1);
      weighted.add(1e9, 0);
      if (i % 100 == 0) {
        in_parts.add(tally_of_rows(Doubles(rows).subspan(i, std::min(100UL, rows.size() - i))));
      }
    }
    expect_tally_of(plain.tally(), rows);
    expect_tally_of(weighted.tally(), rows);
    expect_tally_of(in_parts.tally(), rows);
  }
}

TEST(Accumulator, RefusesMoreRowsThanTheLimit) {
  Accumulator values;
  values.add(1, kMostRows);
  values.add(2, 1);
  EXPECT_THROW(values.tally(), Error);
}

TEST(Statistics, QuantilesInterpolateBetweenRows) {
  const Tally tally = tally_of_rows(Values{1, 1, 1, 2, 10});
  EXPECT_EQ(quantile(tally.sample(), 0.25), 1);
  EXPECT_EQ(quantile(tally.sample(), 0.625), 1.5);
  EXPECT_EQ(quantile(tally.sample(), 0.875), 6);
  EXPECT_EQ(quantile(tally.sample(), 1), 10);
  EXPECT_EQ(quantile(tally_of_rows(Values{-1e308, 1e308}).sample(), 0.5), 0);
}

TEST(Statistics, MomentsSurviveAnyScale) {
  for (const double unit : {1.0, 0x1p-1000, 0x1p1000}) {
    const Moments m = moments_of(tally_of_rows(Values{0, 0, 0, 4 * unit}).sample());
    EXPECT_DOUBLE_EQ(m.mean, unit);
    EXPECT_DOUBLE_EQ(m.sd, 2 * unit);
    EXPECT_DOUBLE_EQ(m.skewness, 2 / std::sqrt(3));
    EXPECT_DOUBLE_EQ(m.kurtosis, 7.0 / 3);
  }
}

TEST(Decimal, PlacesIgnoreNoiseInTheLastBits) {
  EXPECT_EQ(decimal_places(Values{0, 300, -1e300}), 0);
  EXPECT_EQ(decimal_places(Values{2.5, 0.001}), 3);
  EXPECT_EQ(decimal_places(Values{0.1 + 0.2}), 1);
  EXPECT_EQ(decimal_places(Values{3e-30, 4e-30}), 30);
}

TEST(Decimal, OnlyExactFractionsHaveShortExpansions) {
  for (const float x : {0.0F, -3.0F, 0.375F, 1000000.0625F, 0x1p-17F, 1e30F, HUGE_VALF}) {
    EXPECT_TRUE(has_short_expansion(x)) << x;
  }
  for (const float x : {0.1F, -99.9F, 100000.1F, 0x1p-18F, 1e-45F}) {
    EXPECT_FALSE(has_short_expansion(x)) << x;
  }
}

TEST(Decimal, AFloatReadsAsItsShortestText) {
  std::mt19937 random(1);
  for (int i = 0; i < 200000; ++i) {
    const auto x = static_cast<float>(
        i < 32 ? std::ldexp(1.0, i - 13)
               : std::pow(10, std::uniform_real_distribution<>(-3.99, 5.99)(random)));
    std::array<char, 32> text{};
    double expected = 0;
    std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), x).ptr,
                    expected);
    ASSERT_EQ(short_decimal(-x, 9), -expected) << text.data();
  }
  EXPECT_EQ(short_decimal(99.9F, 6), 99.9);
}

}  // namespace
}  // namespace pdr::test
