// Densities against direct sums.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/math.hpp"
#include "core/gauss/sum.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

// Checks about 100 rows and the points between them, and both ends.
void expect_exact(const Values& rows, const Options& options = {}) {
  Values sorted = rows;
  std::ranges::sort(sorted);
  const double h = Fitted(rows, options).fit.bandwidth();
  Values points;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i >= 5 && i + 5 < sorted.size() && i % (sorted.size() / 100 + 1) != 0) continue;
    for (const double step : {0.0, 0.37, -5.1}) points.push_back(sorted[i] + step * h);
  }
  std::vector<long double> expected;
  for (const double x : points) expected.push_back(direct_density(rows, h, x));
  const long double one_kernel = direct_density({0}, h, 0) / rows.size();

  on_every_target([&] {
    Fitted fitted(rows, options);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_LE(std::abs(fitted.fit.density(points[i]) - expected[i]),
                1e-12 * std::max(expected[i], one_kernel))
          << "at " << points[i];
    }
  });
}

TEST(Density, IsExactOnEveryShapeAndSize) {
  for (const std::string& shape : shapes()) {
    for (const std::size_t count : {2, 3, 9, 50, 128, 129, 700, 12000}) {
      SCOPED_TRACE(shape + " " + std::to_string(count));
      expect_exact(draw(shape, count, count));
    }
  }
}

TEST(Density, IsExactAtAnyScaleAndOffset) {
  for (const auto& [scale, offset] :
       {std::pair{0x1p-900, 0.0}, {0x1p1010, 0.0}, {1.0, 1.7e9}, {1.0, -1e13}, {1.0, 3e15}}) {
    SCOPED_TRACE(std::to_string(scale) + " " + std::to_string(offset));
    Values rows = draw("normal", 3000, 1);
    for (double& x : rows) x = x * scale + offset;
    expect_exact(rows);
  }
}

TEST(Density, IsExactAtAnyBandwidth) {
  for (const double h : {1e-9, 1e-3, 0.01, 30.0, 1e200}) {
    expect_exact(draw("cauchy", 3000, 2), parse_options("bandwidth=" + pdr::to_text(h)));
  }
}

TEST(Density, IsExactWhereDistancesOverflow) {
  expect_exact(draw("normal", 500, 3) + Values{1e300, 1e308, -1e308});
  Fitted wide(Values{-1.7e308, 1.7e308, 1.6e308});
  EXPECT_NEAR(wide.fit.density(1.7e308) /
                  direct_density({-1.7e308, 1.7e308, 1.6e308}, wide.fit.bandwidth(), 1.7e308),
              1, 1e-12);
}

// An expansion's error follows the weight behind it, and not the sum that it gives.
TEST(GaussSum, IsExactForLoneValuesBesideTheHeaviestSpike) {
  Values x;
  Values w;
  for (int i = -1200; i <= 1200; ++i) {
    x.push_back(i / 100.0 + 0.49);
    w.push_back(i == 0 ? kMostRows - 1e4 : 1);
  }
  on_every_target([&] {
    const Vector<double> sums = GaussSum({x, w, kMostRows}, 1).over_others();
    for (std::size_t i = 0; i < x.size(); i += 7) {
      long double expected = 0;
      for (std::size_t j = 0; j < x.size(); ++j) {
        expected += w[j] * std::exp(-(x[i] - x[j]) * (x[i] - x[j]) / 2);
      }
      ASSERT_NEAR((sums[i] + 1) / expected, 1, 1e-11) << x[i];
    }
  });
  for (const double side : {-0.499, 0.499}) {
    for (double t = -12; t < 12; t += 0.0731) {
      Values spike;
      for (int i = 0; i < 200; ++i) spike.push_back(side + i * 1e-9);
      const Values weights = repeated(kMostRows / 200, 200);
      const auto expected =
          static_cast<double>(std::exp(direct_log_sum(spike, 1, t)) * kMostRows / 200);
      ASSERT_NEAR(GaussSum({spike, weights, kMostRows}, 1).at(t), expected,
                  1e-10 * std::max(expected, 1.0));
    }
  }
}

TEST(Density, OnTheLogScaleIsThatOfTheLogarithms) {
  const Values rows = draw("lognormal", 1000, 4);
  Values logs;
  for (const double x : rows) logs.push_back(math::log(x));
  Fitted on_log(rows + Values{0, -1}, parse_options("scale=log"));
  Fitted of_logs(logs);
  EXPECT_EQ(on_log.fit.bandwidth(), of_logs.fit.bandwidth());
  for (const double x : {rows[0], rows[1], 3.0}) {
    EXPECT_EQ(on_log.fit.density(x), of_logs.fit.density(math::log(x)));
    EXPECT_EQ(on_log.fit.rank(x), of_logs.fit.rank(math::log(x)));
  }
  EXPECT_EQ(on_log.fit.sample().invalid, 2);
  EXPECT_EQ(on_log.fit.density(0), 0);
}

}  // namespace
}  // namespace pdr::test
