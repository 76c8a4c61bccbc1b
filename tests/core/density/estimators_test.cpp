// The uniform, adaptive and discrete estimators, against their definitions.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/fit/cutoffs.hpp"
#include "core/fit/summary.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

constexpr std::array kEstimators = {"kernel=uniform",
                                    "adaptive=knn",
                                    "adaptive=knn, k=7",
                                    "adaptive=knn_undamped",
                                    "adaptive=variable_unscaled",
                                    "adaptive=variable",
                                    "discrete=true",
                                    "adaptive=variable, adjust=0.05"};

long double kernel(long double distance, long double h) {
  const auto u = static_cast<double>(distance / h);
  return std::abs(u) < 38 ? kKernelPeak * std::exp(-u * u / 2) / h : 0;
}

// The definitions, in quadratic time.
class Naive {
 public:
  explicit Naive(const Fit& fit)
      : sample_(fit.sample()), options_(fit.options()), h_(fit.bandwidth()) {
    widths_.assign(sample_.size(), h_);
    if (options_.adaptive == Adaptive::none || options_.is_knn()) return;
    std::vector<long double> pilot;
    long double logs = 0;
    for (std::size_t i = 0; i < sample_.size(); ++i) {
      pilot.push_back(density(sample_.values[i]));
      logs += sample_.counts[i] * std::log(pilot[i]) / sample_.rows;
    }
    const long double mean = options_.adaptive == Adaptive::variable ? std::exp(logs) : 1;
    for (std::size_t i = 0; i < sample_.size(); ++i) widths_[i] = h_ * std::sqrt(mean / pilot[i]);
  }

  [[nodiscard]] long double density(long double x) const {
    const long double own = options_.is_knn() ? kth_distance(x) : 0;
    long double sum = 0;
    for (std::size_t j = 0; j < sample_.size(); ++j) {
      const long double d = sample_.values[j] - x;
      long double term = kernel(d, own > 0 ? own : widths_[j]);
      if (options_.kernel == Kernel::uniform) term = d >= -h_ / 2 && d < h_ / 2 ? 1 / h_ : 0;
      if (options_.discrete) term = d == 0 ? 1 : 0;
      sum += sample_.counts[j] * term;
    }
    return sum / sample_.rows;
  }

 private:
  [[nodiscard]] long double kth_distance(long double x) const {
    std::vector<std::pair<long double, double>> by_distance;
    by_distance.reserve(sample_.size());
    for (std::size_t j = 0; j < sample_.size(); ++j) {
      by_distance.emplace_back(std::abs(sample_.values[j] - x), sample_.counts[j]);
    }
    std::ranges::sort(by_distance);
    double missing = options_.k.value_or(std::max(2.0, std::floor(sample_.rows / 50)));
    for (const auto& [distance, rows] : by_distance) {
      missing -= rows;
      if (missing <= 0 && distance > 0) return distance;
    }
    return by_distance.back().first;
  }

  Sample sample_;
  Options options_;
  long double h_;
  std::vector<long double> widths_;
};

// At some of the fitted values, and between them.
void expect_as_defined(Fit& fit, double tolerance, std::size_t checks = 25) {
  const Naive naive(fit);
  const Doubles x = fit.sample().values;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < x.size(); ++i) least = std::min(least, fit.estimator().density_of(i));
  for (std::size_t step = 0; step <= checks; ++step) {
    const std::size_t i = step * (x.size() - 1) / checks;
    ASSERT_NEAR(fit.density(x[i]) / naive.density(x[i]), 1, tolerance) << x[i];
    const double t = i + 1 < x.size() ? std::lerp(x[i], x[i + 1], 0.37) : x[i] * 1.01;
    const auto density = static_cast<double>(naive.density(t));
    ASSERT_NEAR(fit.density(t), density, tolerance * std::max(density, least)) << t;
  }
}

TEST(Estimators, MatchTheirDefinitions) {
  for (const char* options : kEstimators) {
    for (const std::string& shape : shapes()) {
      for (const std::size_t size : {3, 60, 900}) {
        SCOPED_TRACE(options + (' ' + shape) + std::to_string(size));
        Fitted model(draw(shape, size, size), parse_options(options));
        expect_as_defined(model.fit, 1e-9);
      }
    }
  }
}

TEST(Estimators, StayAccurateWhereValuesAreCondensed) {
  for (const std::string shape : {"cauchy", "spike"}) {
    for (const char* options : {"adaptive=knn", "adaptive=knn, k=150", "adaptive=knn, k=1e9"}) {
      SCOPED_TRACE(options + (' ' + shape));
      Fitted model(draw(shape, 30000, 1), parse_options(options));
      expect_as_defined(model.fit, 1e-9, 6);
    }
  }
  for (const char* options : {"adaptive=knn, k=200", "adaptive=variable"}) {
    Values rows = draw("lognormal", 2000, 1);
    for (double& x : rows) x = 1.7e9 + x / 100;  // the last bit is 1e-4 bandwidths
    Fitted model(rows, parse_options(options));
    expect_as_defined(model.fit, 1e-9);
    on_every_target([&] {
      Fitted again(rows, parse_options(options));
      for (const double x : rows)
        ASSERT_NEAR(again.fit.density(x) / model.fit.density(x), 1, 1e-11);
    });
  }
}

TEST(Estimators, StayAccurateBesideHugeCounts) {
  Tally tally = Fitted(draw("normal", 700, 1)).tally;
  for (std::size_t i = 330; i < 370; ++i) {
    tally.counts[i] += 1e10;
    tally.rows += 1e10;
  }
  for (const char* options : {"adaptive=knn, k=100", "adaptive=variable, bandwidth=0.3"}) {
    Fit fit(tally.sample(), parse_options(options));
    expect_as_defined(fit, 1e-6, 100);
  }
}

TEST(Estimators, GiveCutoffsBoundsThatHold) {
  for (const char* options : kEstimators) {
    for (const std::string& shape : shapes()) {
      for (const std::size_t size : {12, 1500}) {
        SCOPED_TRACE(options + (' ' + shape) + std::to_string(size));
        Fitted model(draw(shape, size, size), parse_options(options));
        Estimator& estimator = model.fit.estimator();
        const Doubles x = model.fit.sample().values;
        for (const double beyond : {1e-6, 0.1, 1e3}) {
          ASSERT_LE(estimator.score_at(x.front() - beyond), estimator.ceiling_before(0));
          ASSERT_LE(estimator.score_at(x.back() + beyond), estimator.ceiling_before(x.size()));
        }
        for (std::size_t i = 0; i + 1 < x.size(); ++i) {
          for (const double part : {1e-3, 0.5, 0.9}) {
            const double score = estimator.score_at(std::lerp(x[i], x[i + 1], part));
            ASSERT_LE(score, estimator.ceiling_before(i + 1)) << i;
            ASSERT_EQ(estimator.first_doubtful_gap(i, i + 1, score), i);
          }
          const std::size_t other = i * 7 % x.size();
          if (estimator.first_doubtful_gap(i, i + 1, estimator.scores()[other]) == i) continue;
          ASSERT_GE(estimator.density_at(std::lerp(x[i], x[i + 1], 0.5)),
                    estimator.density_for(estimator.scores()[other]));
        }
      }
    }
  }
}

TEST(Estimators, SeldomLeaveCutoffsInDoubt) {
  for (const char* options : {"kernel=uniform", "adaptive=knn", "adaptive=variable"}) {
    Fitted model(draw("exponential", 50000, 1), parse_options(options));
    const Cutoffs cutoffs(model.fit, kDefaultLevel);
    int doubtful = 0;
    for (const double x : draw("exponential", 10000, 2)) doubtful += cutoffs.sure_flag(x) ? 0 : 1;
    EXPECT_LT(doubtful, 10000 / 50) << options;
  }
}

TEST(Estimators, FlagAboutTheLevelOfNewValues) {
  constexpr int kModels = 400;
  constexpr int kFresh = 50;
  for (const char* options : {"kernel=uniform", "adaptive=knn", "adaptive=knn, k=10",
                              "adaptive=variable", "adaptive=variable_unscaled", "selector=ucv"}) {
    for (const std::string shape : {"normal", "lognormal"}) {
      double flagged = 0;
      for (int seed = 0; seed < kModels; ++seed) {
        Fitted model(draw(shape, 200, seed), parse_options(options));
        for (const double x : draw(shape, kFresh, kModels + seed)) {
          flagged += model.fit.rank(x) <= 0.05 ? 1 : 0;
        }
      }
      // A tie is flagged whole, and with the uniform kernel ties are large.
      EXPECT_NEAR(flagged / kModels / kFresh, 0.053, options[0] == 'k' ? 0.03 : 0.008)
          << options << ' ' << shape;
    }
  }
}

TEST(Estimators, GiveSymmetricDataSymmetricRanks) {
  Values rows = draw("exponential", 10000, 1);
  for (std::size_t i = 0; i < 10000; ++i) rows.push_back(-rows[i]);
  for (const char* options : {"adaptive=knn", "adaptive=variable"}) {
    Fitted model(rows, parse_options(options));
    for (const double x : rows) ASSERT_EQ(model.fit.rank(x), model.fit.rank(-x)) << options << x;
  }
}

TEST(Estimators, OrderIsolatedValuesByRemoteness) {
  for (const char* options : {"adaptive=knn", "adaptive=variable", "kernel=uniform"}) {
    Fitted model(integers(1, 97) + Values{1e4, 1e6, 1e300}, parse_options(options));
    EXPECT_EQ(model.fit.rank(1e4), 2.0 / 99) << options;
    EXPECT_EQ(model.fit.rank(1e6), 1.0 / 99) << options;
    EXPECT_EQ(model.fit.rank(1e300), 0.005) << options;
  }
}

TEST(Estimators, KnnRanksKeepFallingFarOut) {
  Fitted model(draw("normal", 10000, 1), parse_options("adaptive=knn"));
  for (double x = 2; x < 50; x += 0.25) {
    for (const double side : {-1, 1}) {
      ASSERT_LE(model.fit.rank(side * (x + 0.25)), model.fit.rank(side * x)) << side * x;
    }
  }
  EXPECT_LT(model.fit.rank(4), 0.001);
}

TEST(Estimators, UniformWindowsEndWhereTheyDoInDecimals) {
  Values rows = integers(-500, 500);
  for (double& x : rows) x /= 10;
  Fitted model(rows, parse_options("kernel=uniform, bandwidth=0.4"));
  for (std::size_t i = 2; i + 1 < rows.size(); ++i) {
    ASSERT_EQ(model.fit.estimator().scores()[i], 3) << rows[i];
  }
}

TEST(Variations, SurviveExtremeValues) {
  constexpr double kMax = std::numeric_limits<double>::max();
  const auto spaced = [](double first, double step) {
    Values values = integers(0, 699);
    for (double& x : values) x = first + x * step;
    return values;
  };
  const std::vector<Values> columns = {{5},
                                       repeated(3, 50),
                                       {1, 2},
                                       {-kMax, kMax},
                                       {-kMax, 0, 5e-324, kMax},
                                       repeated(0, 99) + Values{7},
                                       draw("normal", 700, 1) + Values{kMax, -kMax},
                                       spaced(0, 5e-324),
                                       spaced(0, 5e-324) + Values{1, kMax},
                                       spaced(1, 0x1p-52),
                                       spaced(1e300, 2e284) + Values{1},
                                       spaced(kMax, -2e305)};
  std::vector<std::string> all(kEstimators.begin(), kEstimators.end());
  for (const std::string name : {"normal", "ucv", "bcv", "ccv", "mcv", "tcv", "mlcv", "amise"}) {
    all.push_back("selector=" + name);
  }
  for (const std::string h : {"5e-324", "1.7e308"}) {
    for (const char* rest : {"kernel=uniform", "adaptive=variable", "adaptive=variable_unscaled"}) {
      all.push_back("bandwidth=" + h + ", " + rest);
    }
  }
  for (const std::string& options : all) {
    for (std::size_t c = 0; c < 2 * columns.size(); ++c) {
      SCOPED_TRACE(options + " column " + std::to_string(c));
      Fitted model(columns[c / 2], parse_options(options + (c % 2 == 1 ? ", scale=log" : "")));
      Fit& fit = model.fit;
      if (fit.empty()) continue;
      ASSERT_TRUE(std::isfinite(fit.bandwidth()));
      for (const double score : fit.estimator().scores()) ASSERT_TRUE(std::isfinite(score));
      ASSERT_GT(Summary(fit).mpr50.size(), 0U);
      const Cutoffs cutoffs(fit, kDefaultLevel);
      for (const double x : {-kMax, -1.0, 0.0, 1e-322, 1e-300, 1.5, 3.0, 1e300, 1.3e308, kMax}) {
        const double rank = fit.rank(x);
        ASSERT_TRUE(fit.density(x) >= 0 && rank >= 0 && rank <= 1) << x;
        ASSERT_EQ(cutoffs.sure_flag(x).value_or(rank <= 0.05), rank <= 0.05) << x;
      }
    }
  }
}

}  // namespace
}  // namespace pdr::test
