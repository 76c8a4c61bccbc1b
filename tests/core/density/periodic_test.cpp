// One column with a period.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/base/error.hpp"
#include "core/conditional/rows.hpp"
#include "core/fit/cutoffs.hpp"
#include "core/joint_support.hpp"

namespace pdr::test {
namespace {

double wrapped_density(const Values& rows, double h, double x) {
  const int turns = 1 + static_cast<int>(h / 30);
  double sum = 0;
  for (int turn = -turns; turn <= turns; ++turn) {
    sum += static_cast<double>(direct_density(rows, h, std::remainder(x, 360) + 360 * turn));
  }
  return sum;
}

Values turned(Values angles, double by) {
  for (double& angle : angles) angle = std::fmod(angle + 360 + by, 360);
  return angles;
}

TEST(Periodic, DensitiesMatchDirectSums) {
  const Values angles = draw_angles(500, 1).x + Values{180, -180};
  for (const char* options : {"", ", bandwidth=0.5", ", bandwidth=200", ", bandwidth=600"}) {
    on_every_target([&] {
      Fitted fitted(angles, parse_options(std::string("period=360") + options));
      const double h = fitted.fit.bandwidth();
      for (std::size_t i = 1; i < angles.size(); i += 25) {
        for (const double x : {angles[i], angles[i] + 720.25}) {
          ASSERT_NEAR(fitted.fit.density(x) / wrapped_density(angles, h, x), 1, 1e-10) << options;
        }
      }
    });
  }
}

TEST(Periodic, RotationChangesNothing) {
  const Options options = parse_options("period=360");
  Values whole = integers(0, 359);  // every gap is the widest
  for (const double angle : draw_angles(900, 2).x) whole.push_back(std::round(angle));
  for (const Values& angles : {draw_angles(900, 2).x, whole}) {
    Column original = column_of(angles, options);
    for (const double by : {0, 77, 185, 300}) {
      Column column = column_of(turned(angles, by), options);
      for (std::size_t i = 0; i < angles.size(); ++i) {
        ASSERT_EQ(column.rank(i), original.rank(i)) << by;
        ASSERT_NEAR(column.density(i) / original.density(i), 1, 1e-10) << by;
      }
    }
  }
}

TEST(Periodic, OneAngleInTwoTurnsIsNoSpread) {
  const Options options = parse_options("period=360");
  for (const Values& others : {integers(301, 320), Values{}}) {
    const Values plain = repeated(300.1, 80) + others;
    const Values mixed = repeated(300.1, 40) + repeated(-59.9, 40) + others;
    EXPECT_NEAR(Fitted(mixed, options).fit.bandwidth(), Fitted(plain, options).fit.bandwidth(),
                1e-10);
    EXPECT_EQ(flagged(mixed, 0.05, options), flagged(plain, 0.05, options));
    EXPECT_NEAR(fit_of({mixed, plain}, options)->x_axis().bandwidth(),
                fit_of({plain, plain}, options)->x_axis().bandwidth(), 1e-10);
  }
}

TEST(Periodic, RangesAreSplitAtTheSeamOfTheData) {
  const Options options = parse_options("period=360");
  const Values angles = integers(-179, -160) + integers(160, 179);
  EXPECT_EQ(mpr(angles, 0.5, options), "{[-179,-170],[170,179]}");
  EXPECT_EQ(mpr(turned(angles, 0), 0.5, options), "{[170,190]}");
  EXPECT_EQ(mpr(turned(angles, 180), 0.5, options), "{[1,10],[350,359]}");
  EXPECT_EQ(mpr(repeated(180, 5) + repeated(-180, 5), 0.5, options), "{[-180,-180],[180,180]}");
  EXPECT_EQ(flagged(angles, 0.02, options), (Values{-160, 160}));

  Fitted fitted(angles, options);
  const Bounds bounds = outlier_bounds(fitted.fit, 0.06);
  EXPECT_EQ(bounds.low, 161);
  EXPECT_EQ(bounds.high, -161);
}

TEST(Periodic, AnIsolatedValueFindsItsNeighbourAcrossTheSeam) {
  Values angles = {-179, 179, -90, 120};
  for (int i = 0; i < 96; ++i) angles.push_back(i * 1e-3);
  Column column = column_of(angles, parse_options("period=360"));
  EXPECT_EQ(column.rank(2), 0.005);
  EXPECT_EQ(column.rank(3), 1.0 / 99);
  EXPECT_EQ(column.rank(0), 2.0 / 99);
}

TEST(Periodic, CutoffsAgreeWithRanksInEveryTurn) {
  Values angles = draw_angles(700, 3).x;
  for (double& angle : angles) angle = std::round(angle);
  for (const Values& rows : {angles, turned(angles, 0), angles + Values{540, 900, -700}}) {
    Fitted fitted(rows, parse_options("period=360"));
    const Cutoffs cutoffs(fitted.fit, 0.05);
    for (double x = -800; x < 1000; x += 0.25) {  // NOLINT(*-loop-counter)
      const double rank = fitted.fit.rank(x);
      ASSERT_EQ(rank, fitted.fit.rank(x + 360)) << x;
      ASSERT_EQ(cutoffs.sure_flag(x).value_or(cutoffs.flag(fitted.fit, x)), rank <= 0.05) << x;
    }
  }
}

TEST(Periodic, ExtremeValuesAndPeriodsAreAnswered) {
  const Values rows = {-1e308, -1, 0, 5e-324, 0.3, 7, 1e17, 1e308, 1.7e308};
  for (const char* period : {"5e-324", "1e-300", "1", "1e300", "1.7e308"}) {
    for (const char* bandwidth : {"", ", bandwidth=5e-324", ", bandwidth=1e308"}) {
      const Options options = parse_options(std::string("period=") + period + bandwidth);
      Column column = column_of(rows, options);
      const ConditionalRows given({rows.begin(), rows.end()}, {rows.rbegin(), rows.rend()},
                                  options);
      PointRows points = rows_of({rows, {rows.rbegin(), rows.rend()}}, options);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const double rank : {column.rank(i), points.rank(i), given.rank(i).rank}) {
          ASSERT_TRUE(rank > 0 && rank <= 1) << period << bandwidth;
        }
        ASSERT_GE(column.density(i), 0) << period << bandwidth;
      }
    }
  }
}

}  // namespace
}  // namespace pdr::test
