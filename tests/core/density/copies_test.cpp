// A few equal errors must not hide each other.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/fit/cutoffs.hpp"
#include "core/joint_support.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

TEST(Copies, OfAGrossErrorRankLowestUnderEveryEstimator) {
  for (const char* options :
       {"", "kernel=uniform", "adaptive=knn", "adaptive=knn, k=10", "adaptive=variable",
        "adaptive=variable_unscaled", "selector=amise", "scale=log, adjust=0.01", "period=1e31"}) {
    for (const std::size_t size : {20, 100, 3000}) {
      for (std::size_t copies = 1; copies <= 4; ++copies) {
        SCOPED_TRACE(options + (' ' + std::to_string(size)) + ' ' + std::to_string(copies));
        const Values rows = draw("lognormal", size - copies, size) + repeated(1e30, copies);
        Fitted model(rows, parse_options(options));
        EXPECT_EQ(model.fit.rank(1e30), 0.5 / size);
        EXPECT_EQ(Cutoffs(model.fit, 0.05).sure_flag(1e30), true);
      }
    }
  }
}

// The sum over the other values, and each of a few copies as much again, up to a whole kernel.
TEST(Copies, AreScoredAsDefined) {
  Values rows = draw("lognormal", 600, 1);
  for (std::size_t i = 0; i < 300; ++i) rows = rows + repeated(rows[i], i % 6);
  Fitted model(rows);
  const double h = model.fit.bandwidth();
  const Sample& sample = model.fit.sample();
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double x = sample.values[i];
    Values others = rows;
    std::erase(others, x);
    const long double log_sum = direct_log_sum(others, h, x);
    const long double sum = std::exp(log_sum);
    const double count = sample.counts[i];
    const long double log_score =
        count <= 4 && sum < 1 ? log_sum + std::log(count) : std::log(sum + count - 1);
    const long double score =
        log_score < std::log(1e-3) ? -std::log(-log_score) : std::exp(log_score);
    ASSERT_NEAR(model.fit.estimator().scores()[i], score, 1e-10 * (1 + std::abs(score))) << x;
    ASSERT_NEAR(model.fit.density(x) / direct_density(rows, h, x), 1, 1e-11) << x;
  }
}

TEST(Copies, LeaveTheRangeOfTheOtherValuesWhole) {
  const Values rows = draw("normal", 200, 1);
  const std::string ranges = mpr(rows + repeated(1e9, 4), 1);
  EXPECT_EQ(std::ranges::count(ranges, '['), 2) << ranges;
}

TEST(Copies, AreNotErrorsWhereTheyAreMoreThanAFifthOfTheGroup) {
  const Values rows = integers(1, 6) + repeated(1000, 3) + Values{20};
  EXPECT_EQ(flagged(rows, 0.05), Values{20});
  EXPECT_EQ(flagged(rows, 0.05, parse_options("period=3000")), Values{20});
}

TEST(Copies, LeaveSmallAndCoarseGroupsCalibrated) {
  for (const std::string shape : {"normal", "lognormal"}) {
    for (const double step : {0.05, 0.5}) {
      for (const std::size_t size : {40, 200}) {
        const auto rounded = [&](std::uint64_t seed) {
          Values rows = draw(shape, size, seed);
          for (double& x : rows) x = step * std::round(x / step);
          return rows;
        };
        double fitted = 0;
        double fresh = 0;
        for (int seed = 0; seed < 300; ++seed) {
          Fitted model(rounded(seed));
          fitted += static_cast<double>(flagged(rounded(seed), 0.05).size());
          for (const double x : rounded(1000 + seed)) fresh += model.fit.rank(x) <= 0.05 ? 1 : 0;
        }
        EXPECT_NEAR(fitted / 300 / size, 0.05, 0.02) << shape << ' ' << step << ' ' << size;
        EXPECT_NEAR(fresh / 300 / size, 0.05, 0.025) << shape << ' ' << step << ' ' << size;
      }
    }
  }
}

TEST(Copies, OfAGrossErrorInEitherColumnRankLowestInAJointFit) {
  for (const double apart : {0.0, 0.01, 1.0}) {
    for (const bool in_x : {true, false}) {
      for (int copies = 2; copies <= 4; ++copies) {
        Pairs pairs = draw_pairs("skewed", 200, 1);
        for (int k = 0; k < copies; ++k) {
          pairs.add(in_x ? Point2d{1e9, 1 + k * apart} : Point2d{1 + k * apart, 1e9});
        }
        const auto fit = fit_of(pairs);
        const Direct direct(pairs, *fit);
        for (std::size_t i = 200; i < pairs.size(); ++i) {
          EXPECT_LE(fit->rank(pairs.at(i)), 3.0 / 200) << apart << ' ' << in_x << ' ' << copies;
          EXPECT_TRUE(fit->flag(pairs.at(i), 0.02));
          EXPECT_NEAR(fit->density(pairs.at(i)) / direct.density(pairs.at(i)), 1, 1e-9);
        }
      }
    }
  }
}

}  // namespace
}  // namespace pdr::test
