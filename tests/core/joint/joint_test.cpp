// Joint densities, ranks and regions against direct sums.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "core/base/error.hpp"
#include "core/joint/model.hpp"
#include "core/joint/region.hpp"
#include "core/joint_support.hpp"
#include "core/tally/statistics.hpp"

namespace pdr::test {
namespace {

// Ten times tighter than what is promised.
void expect_exact(const Pairs& pairs, const Options& options, std::size_t step = 1) {
  const auto fit = fit_of(pairs, options);
  const Direct direct(pairs, *fit);
  Values truth;
  for (std::size_t i = 0; i < pairs.size(); i += step) truth.push_back(direct.density(pairs.at(i)));
  on_every_target([&] {
    PointRows rows = rows_of(pairs, options);
    double worst = 0;
    for (std::size_t k = 0; k < truth.size(); ++k) {
      const double error = std::abs(rows.density(k * step) / truth[k] - 1);
      if (!(error <= worst)) worst = error;
      ASSERT_LT(worst, 1e-7) << "row " << k * step;
    }
  });
}

Values ranks_of(const Pairs& pairs, const Options& options = {}) {
  PointRows rows = rows_of(pairs, options);
  Values ranks(pairs.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) ranks[i] = rows.rank(i);
  return ranks;
}

TEST(Joint, DensitiesMatchDirectSums) {
  for (const std::string& shape : pair_shapes()) {
    for (const std::size_t size : {30, 200, 700}) {
      SCOPED_TRACE(shape + " " + std::to_string(size));
      expect_exact(draw_pairs(shape, size, size), {});
    }
    SCOPED_TRACE(shape);
    expect_exact(draw_pairs(shape, 8000, 1), {}, 79);
    expect_exact(draw_pairs(shape, 500, 2), parse_options("bandwidth=0.01, bandwidth_y=30"));
  }
}

TEST(Joint, ALonePointBesideAGreatSpikeIsExact) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> within(-1, 1);
  for (int turn = 0; turn < 900; ++turn) {
    const double count = std::array{1e3, 1e6, 1.99e9}[turn % 3];
    const double distance = 6 + 3 * within(random);
    const double angle = 4 * within(random);
    // The others make sure of the fast sum, and set the cells' edges.
    Pairs pairs{draw("uniform", 600, turn), draw("uniform", 600, turn + 1000)};
    const Point2d lone{0.5 + 8 * std::cos(angle), 0.5 + 8 * std::sin(angle)};
    const double bearing = angle + 2 * within(random);
    pairs.add(lone);
    Values counts(pairs.size(), 1);
    const Pairs without = pairs;
    pairs.add({lone.x + distance * std::cos(bearing), lone.y + distance * std::sin(bearing)});
    counts.push_back(count);
    JointFit fit(points_of(pairs.x, pairs.y, counts), parse_options("bandwidth=1, bandwidth_y=1"));
    const double truth =
        Direct(without, fit).sum(lone) + count * std::exp(-distance * distance / 2);
    EXPECT_NEAR(fit.sum_of(fit.points().index_of(lone).value()) / truth, 1, 1e-6) << turn;
  }
}

TEST(Joint, EachAxisHasItsOwnBandwidth) {
  for (const std::string& shape : pair_shapes()) {
    const Pairs pairs = draw_pairs(shape, 30000, 3);
    const auto rule = [](const Values& values) {
      const Fitted one(values);
      return (quantile(one.fit.sample(), 0.75) - quantile(one.fit.sample(), 0.25)) / 1.34 *
             std::pow(30000, -1.0 / 6);
    };
    const auto fit = fit_of(pairs, parse_options("adjust=2"));
    EXPECT_NEAR(fit->x_axis().bandwidth() / rule(pairs.x), 2, 1e-12) << shape;
    EXPECT_NEAR(fit->y_axis().bandwidth() / rule(pairs.y), 2, 1e-12) << shape;
  }
  // With no IQR: the standard deviation, 0.7, times n^(-1/6).
  const auto fit = fit_of({integers(1, 100), repeated(0, 99) + Values{7}});
  EXPECT_NEAR(fit->y_axis().bandwidth(), 0.7 * std::pow(100, -1.0 / 6), 1e-12);
}

TEST(Joint, RanksFollowTheLogarithmOfTheSumOverOtherRows) {
  for (const char* shape : {"normal", "cauchy", "skewed", "clusters"}) {
    const Pairs pairs = draw_pairs(shape, 800, 4);
    const Direct direct(pairs, *fit_of(pairs));
    Values logs;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      Values exponents;
      for (std::size_t j = 0; j < pairs.size(); ++j) {
        const double u = (pairs.x[i] - pairs.x[j]) / direct.hx;
        const double v = (pairs.y[i] - pairs.y[j]) / direct.hy;
        if (j != i) exponents.push_back(-(u * u + v * v) / 2);
      }
      const double top = std::ranges::max(exponents);
      double sum = 0;
      for (const double exponent : exponents) sum += std::exp(std::max(exponent - top, -99.0));
      logs.push_back(top + std::log(sum));
    }
    const Values ranks = ranks_of(pairs);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto under = [&](double margin) {
        const double limit = logs[i] + margin * (1 + std::abs(logs[i]));
        return static_cast<double>(
            std::ranges::count_if(logs, [&](double x) { return x < limit; }));
      };
      ASSERT_GE(ranks[i], under(-1e-6) / 799) << shape << i;
      ASSERT_LE(ranks[i], std::max(0.5, under(1e-6) - 1) / 799) << shape << i;
    }
  }
}

TEST(Joint, TheMostRemotePointRanksLowest) {
  Pairs pairs = draw_pairs("normal", 95, 5);
  for (const Point2d far : {Point2d{1e3, 0}, {0, -1e9}, {1e200, 0}, {0, 1e300}, {-1e308, -1e308}}) {
    pairs.add(far);
  }
  for (const char* options : {"", "adjust=1e-300"}) {
    const Values ranks = ranks_of(pairs, parse_options(options));
    EXPECT_EQ(Values(ranks.end() - 5, ranks.end()),
              (Values{4.0 / 99, 3.0 / 99, 2.0 / 99, 1.0 / 99, 0.005}));
  }
}

TEST(Joint, AConstantAxisLeavesTheRanksOfTheOther) {
  const Values values = draw("lognormal", 2000, 6);
  for (const Pairs& pairs : {Pairs{values, repeated(7, 2000)}, Pairs{repeated(0, 2000), values}}) {
    const auto fit = fit_of(pairs);
    Options options;
    options.bandwidth = fit->x_axis().bandwidth() + fit->y_axis().bandwidth();
    Column column = column_of(values, options);
    for (std::size_t i = 0; i < values.size(); ++i) {
      ASSERT_NEAR(fit->rank(pairs.at(i)), column.rank(i), 1.01 / 1999) << i;
    }
    EXPECT_EQ(fit->density(pairs.at(0)), HUGE_VAL);
    EXPECT_EQ(fit->density({1e-9, 7.001}), 0);
    EXPECT_TRUE(fit->flag({1e-9, 7.001}, 0.01));
    expect_exact(pairs, parse_options("bandwidth=0.3, bandwidth_y=0.2"), 7);
  }
  EXPECT_EQ(ranks_of({repeated(3, 50), repeated(4, 50)}), repeated(0.5, 50));
}

TEST(Joint, SymmetricPointsGetSymmetricRanks) {
  Pairs lattice;
  for (int i = 0; i < 3600; ++i) lattice.add({6.0 * (i % 60), 6 * std::floor(i / 60.0)});
  const Values ranks = ranks_of(lattice);
  EXPECT_EQ(ranks, Values(ranks.rbegin(), ranks.rend()));
  EXPECT_EQ(ranks_of(lattice, parse_options("period=360")), repeated(0.5, 3600));
}

TEST(Joint, NeitherOrderNorUnitMatters) {
  for (const std::string& shape : pair_shapes()) {
    const Pairs pairs = draw_pairs(shape, 5000, 7);
    const Pairs reversed{{pairs.x.rbegin(), pairs.x.rend()}, {pairs.y.rbegin(), pairs.y.rend()}};
    EXPECT_TRUE(std::ranges::equal(fit_of(pairs)->scores(), fit_of(reversed)->scores())) << shape;
    if (shape == "far") continue;
    Pairs scaled = pairs;
    for (double& x : scaled.x) x *= 0x1p-900;
    for (double& y : scaled.y) y *= 0x1p900;
    EXPECT_EQ(ranks_of(pairs), ranks_of(scaled)) << shape;
  }
}

TEST(Joint, AModelFlagsFreshPointsAtTheLevel) {
  const Pairs fresh = draw_pairs("normal", 4000, 99);
  double flagged = 0;
  for (int seed = 0; seed < 10; ++seed) {
    const Pairs pairs = draw_pairs("normal", 300, seed);
    const auto fit = fit_of(pairs);
    const Direct direct(pairs, *fit);
    for (const Pairs* each : {&fresh, &pairs}) {
      for (std::size_t i = 0; i < each->size(); ++i) {
        const Point2d p = each->at(i);
        ASSERT_EQ(fit->flag(p, 0.05), fit->rank(p) <= 0.05);
        if (each == &fresh) flagged += fit->flag(p, 0.05) ? 1 : 0;
        if (i % 20 != 0) continue;
        ASSERT_NEAR(fit->sum_at(p), direct.sum(p), 1e-8 * std::max(1.0, direct.sum(p)));
      }
    }
  }
  EXPECT_NEAR(flagged / 40000, 0.05, 0.012);
}

TEST(Joint, AnglesWrapOnBothAxes) {
  const Pairs angles = draw_angles(900, 1);
  for (const char* options : {"period=360", "period=360, bandwidth=3, bandwidth_y=170",
                              "period=360, bandwidth=900, bandwidth_y=1e-7"}) {
    SCOPED_TRACE(options);
    expect_exact(angles, parse_options(options), 3);
  }
  const Options options = parse_options("period=360");
  Pairs turned = angles;
  for (double& x : turned.x) x = std::fmod(x + 437, 360);
  for (double& y : turned.y) y -= 1000;
  EXPECT_EQ(ranks_of(angles, options), ranks_of(turned, options));
}

TEST(Joint, TheSecondColumnCanHaveItsOwnPeriod) {
  Pairs pairs = draw_angles(900, 1);
  for (std::size_t i = 0; i < pairs.size(); ++i)
    pairs.y[i] = pairs.y[i] / 15 + (i % 3 == 0 ? 24 : 0);
  for (const char* options : {"period_y=24", "period=360, period_y=24",
                              "period_y=24, bandwidth_y=11", "period_y=24, bandwidth_y=1e-7"}) {
    SCOPED_TRACE(options);
    expect_exact(pairs, parse_options(options), 3);
  }
}

TEST(Joint, StoredPointsComeBackAndMergeExactly) {
  const Options options = parse_options("adjust=2, bandwidth_y=1");
  for (const std::string& shape : pair_shapes()) {
    const Pairs pairs = draw_pairs(shape, 3000, 8);
    const Vector<char> whole = encode_points(points_of(pairs.x, pairs.y), options);
    PointAccumulator merged;
    for (std::size_t first = 0, size = 2000; first < 3000; first += size, size = 10) {
      const Vector<char> part = encode_points(
          points_of(Doubles(pairs.x).subspan(first, size), Doubles(pairs.y).subspan(first, size)),
          {});
      merged.add(decode_points({part.data(), part.size()}).points);
    }
    EXPECT_EQ(encode_points(merged.points(), options), whole) << shape;
    const StoredPoints back = decode_points({whole.data(), whole.size()});
    EXPECT_EQ(back.options, options);
    EXPECT_EQ(back.points.ys, points_of(pairs.x, pairs.y).ys);
  }
}

bool contains(const Vector<Outline>& region, Point2d p) {
  bool inside = false;
  for (const Outline& outline : region) {
    Point2d a = outline.vertices.back();
    for (const Point2d b : outline.vertices) {
      if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
        inside = !inside;
      }
      a = b;
    }
  }
  return inside;
}

// A row may be on the wrong side only if its density is within 1% of the outline's.
Vector<Outline> checked_region(const Pairs& pairs, double fraction, const Options& options = {}) {
  const auto fit = fit_of(pairs, options);
  Vector<Outline> region = most_probable_region(*fit, fraction);
  const double least = fit->density_of(fit->ranking().last_tie_within(fraction).lowest_at);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const double ratio = fit->density(pairs.at(i)) / least;
    if (std::abs(ratio - 1) < 0.01) continue;
    EXPECT_EQ(contains(region, pairs.at(i)), ratio > 1)
        << fraction << " row " << i << ": " << ratio;
  }
  return region;
}

TEST(Region, HoldsTheDensestRows) {
  for (const std::string& shape : pair_shapes()) {
    SCOPED_TRACE(shape);
    for (const double fraction : {0.5, 0.95}) checked_region(draw_pairs(shape, 2000, 9), fraction);
  }
  const Pairs pairs = draw_pairs("cauchy", 300, 9);
  const Vector<Outline> all = most_probable_region(*fit_of(pairs), 1);
  for (std::size_t i = 0; i < pairs.size(); ++i) EXPECT_TRUE(contains(all, pairs.at(i))) << i;
}

TEST(Region, HoldsItsFractionOfCoarseData) {
  for (const int side : {2, 3, 7}) {
    for (const int unevenness : {1, 5}) {
      Pairs pairs;
      for (int i = 0; i < side * side; ++i) {
        pairs.add({1.0 * (i % side), std::floor(1.0 * i / side)}, 2000 + i % unevenness);
      }
      const auto fit = fit_of(pairs);
      for (const double fraction : {0.5, 0.9, 1.0}) {
        const Vector<Outline> region = most_probable_region(*fit, fraction);
        double held = 0;
        for (std::size_t i = 0; i < fit->points().size(); ++i) {
          const Points& points = fit->points();
          if (contains(region, {points.xs[i], points.ys[i]})) held += points.counts[i];
        }
        EXPECT_GE(held, fraction * fit->points().rows) << side << " " << fraction;
      }
    }
  }
}

TEST(Region, ARingHasAHole) {
  Pairs ring{draw("uniform", 5000, 1), draw("normal", 5000, 2)};
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const double angle = 2 * std::numbers::pi * ring.x[i];
    const double radius = 10 + ring.y[i];
    ring.x[i] = radius * std::cos(angle);
    ring.y[i] = radius * std::sin(angle);
  }
  const Vector<Outline> region = checked_region(ring, 0.95);
  ASSERT_EQ(region.size(), 2U);
  EXPECT_FALSE(region[0].is_hole);
  EXPECT_TRUE(region[1].is_hole);
}

TEST(Region, IsSplitOnlyAlongAColumnThatWraps) {
  const Vector<Outline> region =
      checked_region(draw_angles(3000, 2), 0.9, parse_options("period_y=360"));
  double widest = 0;
  for (const Outline& outline : region) {
    for (const Point2d p : outline.vertices) {
      EXPECT_LE(std::abs(p.y), 180);
      widest = std::max(widest, std::abs(p.x));
    }
  }
  EXPECT_GT(widest, 180);
}

TEST(Region, IsSplitAtTheSeams) {
  const Vector<Outline> region =
      checked_region(draw_angles(3000, 2), 0.9, parse_options("period=360"));
  EXPECT_EQ(region.size(), 5U);  // one cluster whole, and the other in the four corners
  for (const Outline& outline : region) {
    EXPECT_FALSE(outline.is_hole);
    for (const Point2d p : outline.vertices) EXPECT_LE(std::max(std::abs(p.x), std::abs(p.y)), 180);
  }
}

}  // namespace
}  // namespace pdr::test
