// Ranks, flags and ranges against their definitions.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/support.hpp"

namespace pdr::test {
namespace {

std::vector<long double> log_sums_over_others(const Values& rows, double h) {
  std::vector<long double> sums;
  for (std::size_t i = 0; i < rows.size(); ++i) sums.push_back(direct_log_sum(rows, h, rows[i], i));
  return sums;
}

// Which near-equal densities count as tied is free, so a rank has a range of right answers.
void expect_rank(double rank, long double sum, const std::vector<long double>& sums) {
  const long double slack = sum < -6.9 ? -sum * 3e-10 : 3e-10 * (1 + std::exp(-sum));
  const auto n = static_cast<double>(sums.size());
  const auto below = static_cast<double>(
      std::ranges::count_if(sums, [&](long double s) { return s < sum - slack; }));
  const auto close = static_cast<double>(
      std::ranges::count_if(sums, [&](long double s) { return std::abs(s - sum) <= slack; }));
  const double tied = close <= 4 && 5 * close <= n ? 1 : std::max(close, 1.0);
  ASSERT_GE(rank, std::min(1.0, std::max(below / (n - 1), 1 / (2 * n))));
  ASSERT_LE(rank, std::max((below + std::max(close - 1, 0.0)) / (n - 1), tied / (2 * n)));
}

TEST(Rank, FollowsDirectSumsForFittedAndNewValues) {
  for (const std::string& shape : shapes()) {
    for (const std::size_t count : {5, 60, 900}) {
      SCOPED_TRACE(shape + " " + std::to_string(count));
      const Values rows = draw(shape, count, count + 1);
      const double h = Fitted(rows).fit.bandwidth();
      const auto sums = log_sums_over_others(rows, h);
      on_every_target([&] {
        Column column = column_of(rows);
        for (std::size_t i = 0; i < count; i += count / 100 + 1) {
          expect_rank(column.rank(i), sums[i], sums);
        }
      });
      Fitted fitted(rows);
      for (const double x : draw(shape, 100, 99)) {
        expect_rank(fitted.fit.rank(3.001 * x), direct_log_sum(rows, h, 3.001 * x), sums);
      }
    }
  }
}

// Flags and ranges sort only a band of the scores, and ranks sort them all.
TEST(Flag, IsRankAtMostLevel) {
  std::vector<Values> columns = {integers(1, 30000), draw("spike", 40000, 5) + repeated(9, 9000)};
  for (const std::string& shape : shapes()) columns.push_back(draw(shape, 20000, 6));
  for (const Values& rows : columns) {
    Column ranks = column_of(rows);
    for (const double level : {0.0001, 0.01, 0.05, 0.3, 0.499}) {
      Column flags = column_of(rows);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        ASSERT_EQ(flags.flag(i, level), ranks.rank(i) <= level) << rows[i] << " at " << level;
      }
    }
  }
}

TEST(Rank, IgnoresRowOrderAndIsTheSameFromAFit) {
  Values rows = draw("cauchy", 6000, 7) + draw("rounded", 6000, 8);
  Fitted fitted(rows);
  std::ranges::shuffle(rows, std::mt19937(1));
  Column column = column_of(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ASSERT_EQ(column.rank(i), fitted.fit.rank(rows[i]));
    ASSERT_EQ(column.density(i), fitted.fit.density(rows[i]));
  }
}

TEST(Density, ReachesTheRightRowsOfAVeryLargeColumn) {
  Values rows = draw("normal", 2'100'003, 1);
  for (std::size_t i = 0; i < rows.size(); i += 99) rows[i] = i % 2 == 0 ? NAN : rows[i / 2 + 1];
  Column column = column_of(rows);
  Fitted fitted(rows);
  for (std::size_t back = 1; back <= rows.size(); back += 101) {
    const std::size_t row = rows.size() - back;
    ASSERT_EQ(column.density(row), fitted.fit.density(rows[row])) << row;
  }
}

TEST(Rank, IsSymmetricOnSymmetricData) {
  for (const int count : {100, 1001, 100000}) {
    Column column = column_of(integers(1, count));
    for (int i = 0; i < count; ++i) ASSERT_EQ(column.rank(i), column.rank(count - 1 - i)) << i;
  }
}

TEST(Rank, IsCalibratedOnFreshValues) {
  for (const std::size_t count : {100, 1000}) {
    for (const double level : {0.01, 0.05}) {
      double share = 0;
      for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Fitted fitted(draw("lognormal", count, seed));
        for (const double x : draw("lognormal", 200, seed + 1000)) {
          share += fitted.fit.rank(x) <= level ? 1.0 / 40000 : 0;
        }
      }
      EXPECT_NEAR(share, level, 0.003 + level / 10) << count;
    }
  }
}

// The definition, a row at a time. The step is 0 for data that are not rounded.
Ranges direct_mpr(Values rows, double h, double fraction, double step) {
  std::ranges::sort(rows);
  std::vector<long double> densities;
  for (const double x : rows) densities.push_back(direct_density(rows, h, x));
  auto descending = densities;
  std::ranges::sort(descending, std::greater());
  const auto held = static_cast<std::size_t>(std::ceil(fraction * rows.size() - 1e-9));
  const long double lowest = descending[held - 1] * (1 - 1e-10);
  Ranges ranges;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (densities[i] < lowest) continue;
    if (i > 0 && densities[i - 1] >= lowest &&
        (rows[i] - rows[i - 1] <= 1.5 * step ||
         direct_density(rows, h, (rows[i] + rows[i - 1]) / 2) >= lowest)) {
      ranges.highs.back() = rows[i];
    } else {
      ranges.add(rows[i], rows[i]);
    }
  }
  return ranges;
}

TEST(MostProbableRange, FollowsItsDefinition) {
  for (const std::string shape : {"normal", "exponential", "uniform", "rounded", "cauchy"}) {
    for (const std::size_t count : {7, 50, 600}) {
      for (const double fraction : {0.07, 0.5, 0.9, 1.0}) {
        const Values rows = draw(shape, count, count + 2);
        const double h = Fitted(rows).fit.bandwidth();
        EXPECT_EQ(mpr(rows, fraction),
                  to_text(direct_mpr(rows, h, fraction, shape == "rounded" ? 0.01 : 0)))
            << shape << " " << count << " " << fraction;
      }
    }
  }
}

}  // namespace
}  // namespace pdr::test
