// Conditional ranks and ranges: against the one-column method, and on relations with known answers.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/conditional/rows.hpp"
#include "core/joint_support.hpp"

namespace pdr::test {
namespace {

Conditional model_of(const Pairs& pairs, const char* options = "") {
  return {pairs.x, pairs.y, {}, parse_options(options)};
}

ConditionalRows window_of(const Pairs& pairs, const char* options = "") {
  return {
      {pairs.x.begin(), pairs.x.end()}, {pairs.y.begin(), pairs.y.end()}, parse_options(options)};
}

// A Normal `given`, and x = value(given, Normal noise).
Pairs related(std::size_t count, const std::function<double(double, double)>& value) {
  Pairs pairs{draw("normal", count, 1), draw("normal", count, 2)};
  for (std::size_t i = 0; i < count; ++i) pairs.x[i] = value(pairs.y[i], pairs.x[i]);
  return pairs;
}

TEST(MedianCurve, IsAsSimpleAsTheRowsAllow) {
  Values positions = draw("normal", 3000, 1);
  std::ranges::sort(positions);
  const Values noise = draw("cauchy", 3000, 2);
  for (const std::size_t terms : {1, 2, 3}) {
    const auto truth = [&](double g) {
      return 7 + (terms > 1 ? 30 * g : 0) + (terms > 2 ? g * g : 0);
    };
    Values values;
    for (std::size_t i = 0; i < noise.size(); ++i) values.push_back(truth(positions[i]) + noise[i]);
    positions.back() = 1e4;
    values.front() = values.back() = 1e15;  // where least squares would follow them
    const MedianCurve curve(positions, values, {});
    ASSERT_EQ(curve.pieces().size(), 1U) << terms;
    EXPECT_EQ(curve.pieces()[0].terms, terms);
    for (const double g : {-2.0, 0.0, 2.0}) EXPECT_NEAR(curve.at(g), truth(g), 0.2) << terms;
  }
}

TEST(Conditional, WithOneGivenRanksAreThoseOfDirectSums) {
  for (const std::string& shape : shapes()) {
    const Values values = draw(shape, 500, 4);
    const ConditionalRows rows = window_of({values, repeated(2, values.size())}, "bandwidth=0.3");
    std::vector<long double> sums;
    for (std::size_t i = 0; i < values.size(); ++i)
      sums.push_back(direct_log_sum(values, 0.3, values[i], i));
    Column column = column_of(values, parse_options("bandwidth=0.3"));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto share_below = [&](long double limit) {
        return static_cast<double>(std::ranges::count_if(sums, [=](auto s) { return s < limit; })) /
               499;
      };
      ASSERT_NEAR(rows.rank(i).rank, column.rank(i), 0.005) << shape << ' ' << i;
      if (shape == "rounded") continue;  // its few equal rows count as one
      ASSERT_GE(rows.rank(i).rank, share_below(sums[i] - 1e-8)) << shape << ' ' << i;
      ASSERT_LE(rows.rank(i).rank, share_below(sums[i] + 1e-8)) << shape << ' ' << i;
    }
  }
}

TEST(Conditional, AModelGivesFittedRowsTheWindowsRanksInAnyOrder) {
  for (const std::string& shape : pair_shapes()) {
    for (const std::size_t count : {1, 7, 40, 6000}) {
      const Pairs pairs = draw_pairs(shape, count, 3);
      const ConditionalRows rows = window_of(pairs);
      const Points points = points_of(pairs.x, pairs.y);
      Conditional model(points.xs, points.ys, points.counts, {});
      for (std::size_t i = 0; i < count; ++i) {
        const auto [rank, near] = model.rank(pairs.at(i));
        ASSERT_TRUE(rank > 0 && rank <= 1) << shape << ' ' << i;
        ASSERT_EQ(rank, rows.rank(i).rank) << shape << ' ' << i;
        ASSERT_EQ(near, rows.rank(i).rows) << shape << ' ' << i;
      }
    }
  }
}

TEST(Conditional, ARangeHoldsTheValuesThatRankHigh) {
  for (const std::string& shape : pair_shapes()) {
    const Pairs pairs = draw_pairs(shape, 4000, 7);
    Conditional model = model_of(pairs);
    for (const double fraction : {0.5, 0.9}) {
      int wrong = 0;
      for (std::size_t i = 30; i < pairs.size(); ++i) {
        const auto [rank, near] = model.rank(pairs.at(i));
        const bool held = model.most_probable_range(pairs.y[i], fraction).contains(pairs.x[i]);
        if (near > 0 && rank > 1.01 - fraction && !held) ++wrong;
        if (shape != "ties" && shape != "inflated" && rank < 0.99 - fraction && held) ++wrong;
      }
      EXPECT_EQ(wrong, 0) << shape << ' ' << fraction;
    }
  }
}

TEST(Conditional, LoneRowsAreOrderedByHowRemoteTheyAre) {
  Pairs pairs;
  for (int i = 0; i < 760; ++i) pairs.add({i * 1e-9, 5});
  for (int i = 1; i <= 240; ++i) pairs.add({1.0 * i * i, 5});
  const ConditionalRows rows = window_of(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) EXPECT_EQ(rows.rank(i).flag(0.01), i >= 990) << i;
}

TEST(Conditional, CommonValuesAndSmallGroups) {
  Pairs pairs;
  pairs.add({0, 1}, 60);
  pairs.add({1, 1}, 40);
  pairs.add({0, 2000}, 10);
  Conditional model = model_of(pairs, "bandwidth_y=1");
  EXPECT_EQ(model.rank({1, 1}).rank, 0.2);
  EXPECT_EQ(model.rank({1, 1.5}).rank, 0.2);  // a new point, but a common value
  EXPECT_EQ(model.rank({9, 1}).flag(0.01), true);
  EXPECT_EQ(model.rank({0, 2000}).flag(0.01), std::nullopt);
  EXPECT_EQ(model.rank({0, 2000}).flag(0.05), false);
  EXPECT_EQ(model.rank({0, 1e300}).flag(0.05), std::nullopt);
  EXPECT_EQ(model.rank({1e9, 1e300}).flag(0.05), true);
  EXPECT_EQ(model.rank({NAN, 1000}).flag(0.05), true);
  EXPECT_EQ(model.rank({0, HUGE_VAL}).rank, 0);
}

TEST(Conditional, AHeapOfZerosDoesNotFollowTheTrend) {
  Pairs pairs = related(4000, [](double g, double z) { return 100 + 10 * g + z / 10; });
  for (std::size_t i = 0; i < pairs.size(); i += 3) pairs.x[i] = 0;
  Conditional model = model_of(pairs);
  for (const double g : {-2.5, 0.0, 2.5}) {
    EXPECT_EQ(model.rank({0, g}).flag(0.05), false);
    EXPECT_EQ(model.rank({100 + 10 * g, g}).flag(0.05), false);
    EXPECT_EQ(model.rank({101 + 10 * g, g}).flag(0.05), true);
    const Ranges usual = model.most_probable_range(g, 0.95);
    EXPECT_TRUE(usual.contains(0) && usual.contains(100 + 10 * g) && !usual.contains(50));
  }
}

TEST(Conditional, AnExactLineHasNoOutliersButWhatLeavesIt) {
  Pairs pairs = related(2000, [](double g, double /*z*/) { return 32 + 1.8 * g; });
  pairs.x[0] += 1e-6;
  const ConditionalRows rows = window_of(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) ASSERT_EQ(rows.rank(i).flag(0.05), i == 0) << i;
}

TEST(Conditional, TheShapeOfTheScatterMayChange) {
  int row = 0;
  Conditional model = model_of(related(4000, [&](double g, double z) {
    return z + (g < 0 ? 0 : ++row % 5 < 3 ? 6 : -6);
  }));
  EXPECT_EQ(model.rank({0, -1}).flag(0.05), false);
  EXPECT_EQ(model.rank({6, -1}).flag(0.05), true);
  EXPECT_EQ(model.rank({0, 1}).flag(0.05), true);
  EXPECT_EQ(model.most_probable_range(1, 0.8).size(), 2U);
}

TEST(Conditional, AnglesWrap) {
  Pairs pairs{draw("normal", 3000, 1), draw("uniform", 3000, 2)};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs.y[i] *= 360;
    pairs.x[i] = std::remainder(pairs.y[i] + 90 + 3 * pairs.x[i], 360);
  }
  Conditional model = model_of(pairs, "period=360");
  for (int g = -180; g < 360; g += 45) {
    EXPECT_EQ(model.rank({g + 90.0, 1.0 * g}).flag(0.05), false) << g;
    EXPECT_EQ(model.rank({g + 110.0, 1.0 * g}).flag(0.05), true) << g;
  }
  const Ranges at_seam = model.most_probable_range(90, 0.95);
  EXPECT_TRUE(at_seam.contains(178) && at_seam.contains(-178) && !at_seam.contains(0));
}

TEST(Conditional, TheGivenAloneCanWrap) {
  Pairs pairs{draw("normal", 3000, 1), draw("uniform", 3000, 2)};
  const auto load_at = [](double hour) { return 1000 + 20 * std::abs(std::remainder(hour, 24)); };
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs.y[i] *= 240;
    pairs.x[i] = load_at(pairs.y[i]) + 5 * pairs.x[i];
  }
  Conditional model = model_of(pairs, "period_y=24");
  for (int hour = -30; hour < 500; hour += 7) {
    EXPECT_EQ(model.rank({load_at(hour), 1.0 * hour}).flag(0.05), false) << hour;
    EXPECT_EQ(model.rank({load_at(hour) + 48, 1.0 * hour}).flag(0.05), true) << hour;
  }
}

TEST(Conditional, RotatingAnglesChangesNoRank) {
  Pairs pairs = draw_angles(1500, 1);
  const ConditionalRows rows = window_of(pairs, "period=360");
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs.x[i] += 77;
    pairs.y[i] -= 200;
  }
  const ConditionalRows turned = window_of(pairs, "period=360");
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    ASSERT_NEAR(turned.rank(i).rank, rows.rank(i).rank, 1e-9) << i;
  }
}

TEST(Conditional, RangesBreakAsThoseOfOneColumn) {
  const auto range = [](const Values& values, double fraction, const char* options) {
    return to_text(
        model_of({values, repeated(1, values.size())}, options).most_probable_range(1, fraction));
  };
  EXPECT_EQ(range(integers(1, 100), 0.5, ""), "{[26,75]}");
  EXPECT_EQ(range(integers(1, 100) + integers(10001, 10100), 0.8, "bandwidth=10"),
            "{[11,90],[10011,10090]}");
  EXPECT_EQ(range(repeated(0, 500) + repeated(100, 500), 0.9, ""), "{[0,0],[100,100]}");
  EXPECT_EQ(range(repeated(3, 50) + repeated(4, 50), 0.9, "bandwidth=0.01"), "{[3,4]}");
  EXPECT_EQ(range(repeated(3, 50), 0.5, ""), "{[3,3]}");
  EXPECT_EQ(range(integers(-179, -160) + integers(160, 179), 0.5, "period=360, bandwidth=10"),
            "{[-180,-170],[170,179]}");
}

}  // namespace
}  // namespace pdr::test
