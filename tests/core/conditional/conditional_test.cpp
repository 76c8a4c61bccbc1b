// Conditional ranks and ranges against direct sums.
#include "core/conditional/conditional.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/gauss/sum.hpp"
#include "core/joint_support.hpp"

namespace pdr::test {
namespace {

// Takes rows at even steps in the order of `given`, and moves a few more to each one's `given`.
// So one direct slice checks many rows, in the tails too.
void expect_right_ranks(Pairs pairs, const Options& options, std::size_t slices) {
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return pairs.y[i]; });
  const std::size_t width = pairs.size() / 200 + 1;
  const std::size_t step = (pairs.size() - width) / (slices - 1);
  for (std::size_t k = 0; k < slices * width; ++k) {
    pairs.y[order[k / width * step + k % width]] = pairs.y[order[k / width * step]];
  }
  const Direct direct(pairs, *fit_of(pairs, options));
  std::vector<std::pair<std::size_t, double>> truth;
  for (std::size_t k = 0; k < slices; ++k) {
    const DirectSlice slice(direct, pairs.y[order[k * step]]);
    for (std::size_t j = 0; j < width; ++j) {
      const std::size_t i = order[k * step + j];
      // Lone rows with one `given` have a test of their own.
      if (width > 1 && slice.densities[i] < 1 + 1e-8) continue;
      truth.emplace_back(i, slice.rank(slice.densities[i]));
    }
  }
  ASSERT_GE(truth.size(), slices);
  on_every_target([&] {
    PointRows rows = rows_of(pairs, options);
    const auto fit = fit_of(pairs, options);
    Conditional model(*fit);
    for (const auto& [i, rank] : truth) {
      ASSERT_NEAR(rows.rank_given(i).rank, rank, 0.002) << "row " << i;
      ASSERT_EQ(model.rank(pairs.at(i)).rank, rows.rank_given(i).rank) << "row " << i;
    }
  });
}

TEST(Conditional, RanksMatchDirectSums) {
  for (const std::string& shape : pair_shapes()) {
    SCOPED_TRACE(shape);
    expect_right_ranks(draw_pairs(shape, 40, 1), {}, 40);
    expect_right_ranks(draw_pairs(shape, 120, 2), {}, 120);
    expect_right_ranks(draw_pairs(shape, 1200, 3), {}, 5);
  }
}

TEST(Conditional, RanksMatchWhereTheDensityIsJagged) {
  const Pairs pairs{draw("uniform", 5000, 1), draw("normal", 5000, 2)};
  for (const char* text : {"bandwidth=5e-4, bandwidth_y=0.7", "bandwidth=3e-5, bandwidth_y=0.7"}) {
    SCOPED_TRACE(text);
    const Options options = parse_options(text);
    expect_right_ranks(pairs, options, 3);
    PointRows flags = rows_of(pairs, options);
    PointRows ranks = rows_of(pairs, options);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      ASSERT_EQ(flags.flag_given(i, 0.05), ranks.rank_given(i).flag(0.05)) << i;
    }
  }
}

// So many rows that bins hold many values. A slice's densities come from the one-column sums.
TEST(Conditional, RanksOfManyRowsMatchExactSlices) {
  for (const std::string& shape : pair_shapes()) {
    const Pairs pairs = draw_pairs(shape, 50000, 9);
    const auto fit = fit_of(pairs);
    const Direct direct(pairs, *fit);
    const Points& points = fit->points();
    Conditional model(*fit);
    double worst = -1;
    for (std::size_t row = 100; row < 103; ++row) {
      const double given = pairs.y[row];
      Values weights;
      for (std::size_t i = 0; i < points.size(); ++i) {
        weights.push_back(points.counts[i] * direct.kernel(given, points.ys[i], direct.hy));
      }
      const Tally slice = tally_of(points.xs, weights);
      if (slice.rows < 500) continue;
      GaussSum sum(slice.sample(), direct.hx);
      const Vector<double> others = sum.over_others();
      Values ascending;
      Values below = {0};
      for (const Index i : ascending_order(others)) {
        ascending.push_back(others[i] + 1);
        below.push_back(below.back() + slice.counts[i]);
      }
      for (std::size_t i = 0; i < 3000; ++i) {
        const double x = pairs.x[i] + direct.hx / 1000;  // a new value, so it adds its own kernel
        const double truth = below[count_below(ascending, sum.at(x) + 1)] / (slice.rows - 1);
        if (x == pairs.x[i]) continue;
        worst = std::max(worst, std::abs(model.rank({x, given}).rank -
                                         std::clamp(truth, 0.5 / slice.rows, 1.0)));
      }
    }
    EXPECT_TRUE(worst >= 0 && worst < 0.002) << shape << " " << worst;
  }
}

TEST(Conditional, FlagsAreThoseOfTheRanks) {
  for (const std::string& shape : pair_shapes()) {
    for (const auto& [size, level] : {std::pair(100, 0.2), {3000, 0.01}, {12000, 0.05}}) {
      const auto fit = fit_of(draw_pairs(shape, size, 8));
      const auto flags = Conditional(*fit).flags(level).each;
      const auto ranks = Conditional(*fit).ranks();
      for (std::size_t i = 0; i < ranks.size(); ++i) {
        const std::optional<bool> flag = ranks[i].flag(level);
        ASSERT_EQ(flags[i] == Conditional::Flag::yes, flag == true) << shape << " " << i;
        ASSERT_EQ(flags[i] == Conditional::Flag::too_few_rows, !flag) << shape << " " << i;
      }
    }
  }
}

TEST(Conditional, AnglesWrap) {
  expect_right_ranks(draw_angles(600, 1), parse_options("period=360"), 4);
  expect_right_ranks(draw_angles(600, 2), parse_options("period=360, adjust=0.2"), 8);
}

// Large enough for bins of many values, and flat enough for many crossings.
TEST(Conditional, WithOneGivenRanksAreThoseOfOneColumn) {
  for (const std::string& shape : shapes()) {
    for (const char* settings : {"", "adjust=0.2"}) {
      Values values = draw(shape, 40000, 4);
      // The densities within that spike differ by about the width of a tie, so have no one order.
      for (double& x : values) x *= shape == "spike" && std::abs(x) < 1e-8 ? 1e6 : 1;
      const Pairs pairs{values, repeated(2, values.size())};
      Options options = parse_options(settings);
      PointRows rows = rows_of(pairs, options);
      options.bandwidth = fit_of(pairs)->x_axis().bandwidth();
      Column column = column_of(values, options);
      for (std::size_t i = 0; i < values.size(); ++i) {
        ASSERT_NEAR(rows.rank_given(i).rank, column.rank(i), 0.002) << shape << " " << settings;
      }
    }
  }
}

TEST(Conditional, LoneRowsAreOrderedByHowRemoteTheyAre) {
  Pairs pairs;
  for (int i = 0; i < 760; ++i) pairs.add({i * 1e-9, 5});
  for (int i = 1; i <= 240; ++i) pairs.add({1.0 * i * i, 5});
  PointRows rows = rows_of(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    EXPECT_EQ(rows.rank_given(i).flag(0.01), i >= 990) << i;
  }
}

TEST(Conditional, CommonValuesAndSmallGroups) {
  Pairs pairs;
  pairs.add({0, 1}, 60);
  pairs.add({1, 1}, 40);
  pairs.add({0, 1000}, 9);
  pairs.add({0, 2000}, 10);
  const auto fit = fit_of(pairs, parse_options("bandwidth_y=1"));
  Conditional model(*fit);
  EXPECT_EQ(model.rank({1, 1}).rank, 0.2);
  EXPECT_NEAR(model.rank({1, 1.5}).rank, 0.2, 1e-9);  // a new point, but a common value
  EXPECT_EQ(model.rank({9, 1}).flag(0.01), true);
  EXPECT_EQ(model.rank({0, 1000}).flag(0.05), std::nullopt);
  EXPECT_EQ(model.rank({0, 2000}).flag(0.05), false);
  EXPECT_EQ(model.rank({0, 1e300}).flag(0.05), std::nullopt);
  EXPECT_EQ(model.rank({NAN, 1000}).flag(0.05), true);
  EXPECT_EQ(model.rank({0, HUGE_VAL}).rank, 0);
}

TEST(Conditional, AModelFlagsFreshPointsAtTheLevel) {
  const auto fit = fit_of(draw_pairs("normal", 20000, 5));
  Conditional model(*fit);
  const Pairs fresh = draw_pairs("normal", 20000, 6);
  double flagged = 0;
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    flagged += model.rank(fresh.at(i)).flag(0.05) == true ? 1 : 0;
  }
  EXPECT_NEAR(flagged / 20000, 0.05, 0.007);
}

TEST(Conditional, ARangeHoldsTheDensestWeight) {
  for (const std::string& shape : pair_shapes()) {
    const Pairs pairs = draw_pairs(shape, 800, 7);
    const auto fit = fit_of(pairs);
    Conditional model(*fit);
    for (const double given : {pairs.y[100], pairs.y[101] + 0.01}) {
      const DirectSlice slice(Direct(pairs, *fit), given);
      for (const double fraction : {0.5, 0.95, 1.0}) {
        const Ranges ranges = model.most_probable_range(given, fraction);
        double wrong = 0;
        for (std::size_t i = 0; i < pairs.size(); ++i) {
          double denser = 0;
          for (std::size_t j = 0; j < pairs.size(); ++j) {
            if (slice.densities[j] > slice.densities[i] * (1 + 1e-9)) denser += slice.weights[j];
          }
          const bool held = denser < fraction * slice.total;
          if (ranges.contains(pairs.x[i]) != held) wrong += slice.weights[i];
        }
        EXPECT_LT(wrong / slice.total, 0.002) << shape << " " << given << " " << fraction;
      }
    }
  }
}

TEST(Conditional, RangesBreakAsThoseOfOneColumn) {
  const auto range = [](const Values& values, double fraction, const char* options) {
    const auto fit = fit_of({values, repeated(1, values.size())}, parse_options(options));
    return to_text(Conditional(*fit).most_probable_range(1, fraction));
  };
  EXPECT_EQ(range(integers(1, 100), 0.5, ""), "{[26,75]}");
  EXPECT_EQ(range(integers(1, 100) + integers(10001, 10100), 0.8, "bandwidth=10"),
            "{[11,90],[10011,10090]}");
  EXPECT_EQ(range(repeated(0, 500) + repeated(100, 500), 0.9, ""), "{[0,0],[100,100]}");
  EXPECT_EQ(range(repeated(3, 50) + repeated(4, 50), 0.9, "bandwidth=0.01"), "{[3,4]}");
  EXPECT_EQ(range(repeated(3, 50), 0.5, ""), "{[3,3]}");
  EXPECT_EQ(range(integers(-179, -160) + integers(160, 179), 0.5, "period=360, bandwidth=10"),
            "{[-179,-170],[170,179]}");
}

}  // namespace
}  // namespace pdr::test
