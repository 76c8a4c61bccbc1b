// Matched draws and weights, on simulated data whose answers are known.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "core/base/error.hpp"
#include "core/bias/match.hpp"
#include "core/bias/weights.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

Values drawn_from(const Values& rows, const Fit& target, int size, std::uint64_t seed) {
  const Match result = match(rows, target, size, seed);
  Values drawn;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (result.is_drawn[i] != 0) drawn.push_back(rows[i]);
  }
  std::ranges::sort(drawn);
  return drawn;
}

double direct_distance(Values a, Values b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  const auto share = [](const Values& rows, double x) {
    return static_cast<double>(std::ranges::upper_bound(rows, x) - rows.begin()) / rows.size();
  };
  double distance = 0;
  for (const double x : a + b) distance = std::max(distance, std::abs(share(a, x) - share(b, x)));
  return distance;
}

// Keeps a row with a chance that rises from 10% at the lowest value to 100% at the highest.
Values biased_part(Values rows, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::ranges::sort(rows);
  Values kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (random() % 1000 < 100 + 900 * i / rows.size()) kept.push_back(rows[i]);
  }
  std::ranges::shuffle(kept, random);
  return kept;
}

template <class Function>
Values mapped(Values rows, Function function) {
  std::ranges::transform(rows, rows.begin(), function);
  return rows;
}

Values normal(double mean, std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> distribution(mean, 1);
  return mapped(Values(count), [&](double /*zero*/) { return distribution(random); });
}

TEST(Match, DrawsTheTargetsDistribution) {
  for (const std::string& shape : shapes()) {
    const Values population = draw(shape, 4000, 1);
    const Fitted target(population);
    Values rows = biased_part(draw(shape, 12'000, 2), 3);
    const Values drawn = drawn_from(rows, target.fit, 150, 7);
    const Match result = match(rows, target.fit, 150, 7);
    EXPECT_EQ(drawn.size(), 150U);
    EXPECT_GT(direct_distance(rows, population), 0.03) << shape;
    EXPECT_LT(result.distance, 0.015) << shape;
    EXPECT_NEAR(result.distance, direct_distance(drawn, population), 1e-12) << shape;
    EXPECT_FALSE(result.is_poor) << shape;
    EXPECT_NE(match(rows, target.fit, 150, 8).is_drawn, result.is_drawn) << shape;
    std::ranges::reverse(rows);
    EXPECT_EQ(drawn_from(rows, target.fit, 150, 7), drawn) << shape;
  }
}

TEST(Match, SeedsDifferEvenForASmallTarget) {
  const Fitted target(normal(0, 20, 1));
  const Values rows = normal(0, 5000, 2);
  std::set<Values> sets;
  for (int seed = 0; seed < 10; ++seed) sets.insert(drawn_from(rows, target.fit, 20, seed));
  EXPECT_EQ(sets.size(), 10U);
}

TEST(Match, EqualRowsHaveEqualChances) {
  const Fitted target(repeated(1, 5));
  Values times(10, 0);
  for (int seed = 0; seed < 2000; ++seed) {
    const Match result = match(repeated(1, 10), target.fit, 3, seed);
    for (std::size_t i = 0; i < 10; ++i) times[i] += result.is_drawn[i];
  }
  for (const double count : times) EXPECT_NEAR(count, 600, 80);
}

TEST(Match, KeepsOutOfAnEmptyStretchOfTheTarget) {
  const Fitted target(integers(1, 10) + integers(1001, 1010), parse_options("bandwidth=2"));
  for (int seed = 0; seed < 50; ++seed) {
    for (const double x : drawn_from(integers(1, 1010), target.fit, 10, seed)) {
      EXPECT_TRUE(x < 14 || x > 997) << x;
    }
  }
}

TEST(Match, TakesEveryCandidateButNoMore) {
  const Values rows{-DBL_MAX, NAN, -1, 0, DBL_TRUE_MIN, 2, 2, HUGE_VAL, DBL_MAX};
  for (const Values& population : {Values{-DBL_MAX, DBL_MAX}, Values{1}, integers(1, 50)}) {
    EXPECT_EQ(drawn_from(rows, Fitted(population).fit, 7, 0).size(), 7U);
    EXPECT_THROW(match(rows, Fitted(population).fit, 8, 0), Error);
    const Fitted logs(population, parse_options("scale=log"));
    EXPECT_EQ(drawn_from(rows, logs.fit, 4, 0), Values({DBL_TRUE_MIN, 2, 2, DBL_MAX}));
  }
}

TEST(Coverage, GivesTheShareThatHasNoCandidate) {
  const Fitted target(integers(1, 1000));
  const Match gaps = match(integers(101, 400) + integers(651, 2000), target.fit, 100, 0);
  EXPECT_EQ(Values({gaps.uncovered.share, gaps.uncovered.low, gaps.uncovered.high}),
            Values({0.35, 401, 650}));
  EXPECT_EQ(match(Values{990, 995, 1000}, target.fit, 1, 0).uncovered.share, 0.989);

  // The low values are covered, but by too few candidates to fill their places.
  const Values sparse = mapped(integers(1, 1000), [](double x) { return x / 2 + 500; }) +
                        mapped(integers(0, 124), [](double x) { return 4 * x + 1; });
  const Match poor = match(sparse, target.fit, 800, 0);
  EXPECT_EQ(poor.uncovered.share, 0);
  EXPECT_TRUE(poor.is_poor);
}

TEST(Coverage, IsSilentOnSamplesThatAreOnlyThin) {
  const Values wide = mapped(draw("exponential", 5000, 1), [](double x) { return 4 * x; });
  EXPECT_EQ(match(wide, Fitted(draw("exponential", 5000, 2)).fit, 100, 0).uncovered.share, 0);
  for (const std::string& shape : shapes()) {
    const Fitted target(draw(shape, 3000, 1));
    EXPECT_EQ(match(draw(shape, 3000, 2), target.fit, 100, 0).uncovered.share, 0) << shape;
  }
}

struct Weighted {
  Weighted(const Values& sample, const Values& target, const Options& options = {},
           std::optional<double> max_weight = {})
      : rows(sample),
        weights(mapped(
            sample, [of = MatchWeights(Fitted(sample).fit, Fitted(target, options).fit,
                                       max_weight)](double x) { return of.at(x).value_or(NAN); })) {
  }

  template <class Function>
  [[nodiscard]] double mean_of(Function function) const {
    double sum = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) sum += weights[i] * function(rows[i]);
    return sum / static_cast<double>(rows.size());
  }

  Values rows;
  Values weights;
};

TEST(Match, DrawsAtMostOneRowOfEachCluster) {
  const Fitted target(normal(0, 5000, 1));
  // Clusters of one to many rows, whose rounded values often tie.
  std::vector<std::pair<double, std::string>> candidates;
  for (const double x : normal(0.5, 6000, 2)) {
    candidates.emplace_back(std::round(50 * x) / 50,
                            std::to_string(static_cast<int>(std::sqrt(40.0 * candidates.size()))));
  }
  const auto drawn_with = [&](int size, std::uint64_t seed) {
    Values rows;
    Clusters clusters;
    for (const auto& [x, name] : candidates) {
      rows.push_back(x);
      clusters.of_row.push_back(clusters.names.add(name));
    }
    const Match result = match(rows, target.fit, size, seed, &clusters);
    std::map<std::string, double> drawn;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (result.is_drawn[i] == 0) continue;
      EXPECT_TRUE(drawn.emplace(candidates[i].second, rows[i]).second);
    }
    EXPECT_EQ(std::ssize(drawn), size);
    return drawn;
  };
  const auto drawn = drawn_with(150, 1);
  Values values;
  for (const auto& [name, x] : drawn) values.push_back(x);
  EXPECT_LT(direct_distance(values, normal(0, 5000, 1)), 0.03);
  EXPECT_NE(drawn_with(150, 2), drawn);
  std::ranges::reverse(candidates);
  EXPECT_EQ(drawn_with(150, 1), drawn);

  std::set<std::string> names;
  for (const auto& [x, name] : candidates) names.insert(name);
  drawn_with(std::ssize(names), 1);
  EXPECT_THROW(drawn_with(std::ssize(names) + 1, 1), Error);
}

TEST(MatchWeights, RemoveTheBias) {
  const Values sample = normal(1, 20'000, 1);
  const Values target = normal(0, 20'000, 2);
  const Weighted weighted(sample, target);
  EXPECT_NEAR(weighted.mean_of([](double /*x*/) { return 1; }), 1, 1e-9);
  EXPECT_NEAR(weighted.mean_of([](double x) { return x; }), 0, 0.02);
  EXPECT_NEAR(weighted.mean_of([](double x) { return x * x; }), 1, 0.03);
  EXPECT_NEAR(weighted.mean_of([](double x) { return x < -1; }), 0.1587, 0.01);
  // The true ratio of the densities is exp(1/2 - x).
  const MatchWeights weights(Fitted(sample).fit, Fitted(target).fit, {});
  for (const double x : {-0.5, 0.0, 0.5, 1.0, 1.5}) {
    EXPECT_NEAR(weights.at(x).value_or(0) / std::exp(0.5 - x), 1, 0.2) << x;
  }
}

TEST(MatchWeights, RemoveItFromASkewedColumnOnEitherScale) {
  const auto skew = [](double x) { return std::exp(1.5 * x); };
  const Values target = mapped(normal(0, 20'000, 2), skew);
  const double truth = Weighted(target, target).mean_of([](double x) { return x; });
  for (const char* options : {"", "scale=log"}) {
    const Weighted weighted(mapped(normal(1, 20'000, 1), skew), target, parse_options(options));
    EXPECT_NEAR(weighted.mean_of([](double x) { return x; }) / truth, 1, 0.01);
    EXPECT_NEAR(weighted.mean_of([](double x) { return x < 1; }), 0.5, 0.02);
  }
}

TEST(MatchWeights, HaveAMeanOfOneWhereTheTargetHasLimits) {
  Values digits;
  for (int i = 0; i < 1000; ++i) digits.push_back(i % 10);
  const Weighted weighted(digits, digits, parse_options("lower_limit=5"));
  EXPECT_NEAR(weighted.mean_of([](double /*x*/) { return 1; }), 1, 1e-12);
  EXPECT_NEAR(weighted.mean_of([](double x) { return x; }), 7, 1e-12);
  const Weighted narrow(integers(1, 10'000), {50, 51}, parse_options("upper_limit=200"));
  EXPECT_NEAR(narrow.mean_of([](double /*x*/) { return 1; }), 1, 1e-12);
  EXPECT_EQ(std::ranges::max(narrow.weights), 100);
}

TEST(MatchWeights, FindANarrowTarget) {
  const Values target = mapped(normal(0, 2000, 2), [](double x) { return 0.3 + x / 100; });
  EXPECT_NEAR(Weighted(normal(0, 50'000, 1), target).mean_of([](double x) {
    return std::abs(x - 0.3) < 0.02;
  }),
              0.954, 0.03);
}

TEST(MatchWeights, AreExactForEqualSamplesAndCommonValues) {
  for (const std::string& shape : shapes()) {
    const Values rows = draw(shape, 1000, 1);
    for (const double weight : Weighted(rows, rows).weights) EXPECT_NEAR(weight, 1, 1e-12) << shape;
  }
  const Weighted two(repeated(0, 900) + repeated(1, 100), repeated(0, 5) + repeated(1, 5));
  EXPECT_DOUBLE_EQ(two.weights.front(), 5.0 / 9);
  EXPECT_DOUBLE_EQ(two.weights.back(), 5);
}

TEST(MatchWeights, DoNotExplodeInTheTail) {
  const Values sample = normal(4, 2500, 1);
  for (const auto cap : {std::optional<double>(), std::optional(5.0), std::optional(1.0)}) {
    const Weighted weighted(sample, normal(0, 2500, 2), {}, cap);
    EXPECT_EQ(std::ranges::max(weighted.weights), cap.value_or(50));
    EXPECT_NEAR(weighted.mean_of([](double /*x*/) { return 1; }), 1, 1e-9);
  }
  EXPECT_GT(std::ranges::max(Weighted(sample, normal(0, 2500, 2), {}, HUGE_VAL).weights), 1000);
}

TEST(Matching, WorksWithEveryKindOfModel) {
  const Values rows = mapped(normal(1, 3000, 1), [](double x) { return std::round(x + 10); });
  const Values population = mapped(normal(0, 300, 2), [](double x) { return std::round(x + 10); });
  const auto itself = [](double x) { return x; };
  for (const char* text : {"discrete=true", "kernel=uniform", "adaptive=knn", "adaptive=variable",
                           "selector=ucv", "bandwidth=1e300", "bandwidth=1e-300", "scale=log"}) {
    const Options options = parse_options(text);
    EXPECT_LT(match(rows, Fitted(population, options).fit, 100, 0).distance, 0.02) << text;
    EXPECT_NEAR(Weighted(rows, population, options).mean_of(itself),
                Weighted(population, population).mean_of(itself), 0.02)
        << text;
  }
  const Fitted kinds(integers(1, 200), parse_options("discrete=true"));
  const Values even = mapped(integers(1, 100), [](double x) { return 2 * x; });
  EXPECT_EQ(match(even, kinds.fit, 10, 0).uncovered.share, 0.5);
}

TEST(MatchWeights, SurviveExtremeValues) {
  const std::vector<Values> columns{{-DBL_MAX, DBL_MAX},
                                    {0, DBL_TRUE_MIN, 2 * DBL_TRUE_MIN},
                                    {1, std::nextafter(1, 2), std::nextafter(1, 0)},
                                    {7}};
  for (const Values& sample : columns) {
    for (const Values& target : columns) {
      EXPECT_NEAR(Weighted(sample, target).mean_of([](double /*x*/) { return 1; }), 1, 1e-12);
    }
  }
}

}  // namespace
}  // namespace pdr::test
