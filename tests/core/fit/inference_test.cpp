// Standard errors and p-values, against seeded simulations.
#include "core/fit/inference.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/support.hpp"

namespace pdr::test {
namespace {

constexpr int kTrials = 1000;

double density_stderr(Fit& fit, double x) { return density_stderr(fit, BinnedRows(fit), x); }

double density_test(Fit& fit, double a, double b) {
  return density_test(fit, BinnedRows(fit), a, b);
}

constexpr std::array kCases = {"bandwidth=0.03", "bandwidth=0.1, kernel=uniform",
                               "adaptive=knn, k=40", "bandwidth=0.03, adaptive=variable",
                               "discrete=true"};

Fitted trial(const std::string& options, int seed) {
  Values rows = draw("normal", 1500, seed);
  if (options.starts_with("discrete")) {
    for (double& x : rows) x = std::round(x * 50) / 50 + 0.0;
  }
  return Fitted(rows, parse_options(options));
}

TEST(Inference, AgreesWithSimulation) {
  // Pairs of equal density, from kernels that nearly coincide to ones far apart.
  constexpr std::array kHalfDistances = {0.004, 0.02, 0.04, 1.0};
  for (const char* options : kCases) {
    double sum = 0;
    double squares = 0;
    double errors = 0;
    std::array<double, kHalfDistances.size()> rejected{};
    double detected = 0;
    for (int seed = 0; seed < kTrials; ++seed) {
      Fitted model = trial(options, seed);
      const BinnedRows bins(model.fit);
      const double density = model.fit.density(1);
      sum += density;
      squares += density * density;
      errors += density_stderr(model.fit, bins, 1);
      for (std::size_t k = 0; k < rejected.size(); ++k) {
        const double x = kHalfDistances[k];
        rejected[k] += density_test(model.fit, bins, -x, x) < 0.05 ? 1 : 0;
      }
      detected += density_test(model.fit, bins, 0, 2.5) < 0.05 ? 1 : 0;
    }
    const double sd = std::sqrt((squares - sum * sum / kTrials) / (kTrials - 1));
    EXPECT_NEAR(errors / kTrials / sd, 1, 0.1) << options;
    for (std::size_t k = options[0] == 'd' ? 1 : 0; k < rejected.size(); ++k) {
      EXPECT_NEAR(rejected[k] / kTrials, 0.05, 0.022) << options << ' ' << kHalfDistances[k];
    }
    EXPECT_GT(detected / kTrials, 0.9) << options;
  }
}

// Normal rows with a standard deviation of 2, of which a share is rounded to whole numbers.
Values heaped(double share, int seed) {
  Values rows = draw("normal", 600, seed);
  std::mt19937_64 engine(-seed);
  for (double& x : rows) {
    x *= 2;
    if (static_cast<double>(engine() % 100) < 100 * share) x = std::round(x) + 0.0;
  }
  return rows;
}

TEST(Inference, KeepsItsSizeOnWholeNumbersHeapsAndContinuousRows) {
  for (const char* options : {"", "bandwidth=0.2", "bandwidth=2", "kernel=uniform", "period=12",
                              "kernel=uniform, bandwidth=2.5", "adaptive=knn, k=150",
                              "adaptive=variable", "adaptive=variable_unscaled"}) {
    // A standard error is that of the estimate with a given bandwidth. The test needs none.
    const Options given = parse_options(options);
    Options fixed = given;
    if (!fixed.bandwidth && fixed.adaptive != Adaptive::knn) fixed.bandwidth = 0.45;
    for (const double share : {0.0, 0.4, 1.0}) {
      double sum = 0;
      double squares = 0;
      double errors = 0;
      double rejected = 0;
      for (int seed = 0; seed < kTrials; ++seed) {
        const Values rows = heaped(share, seed);
        Fitted model(rows, fixed);
        const double density = model.fit.density(1);
        sum += density;
        squares += density * density;
        errors += density_stderr(model.fit, 1);
        Fitted chosen(rows, given);
        rejected += density_test(chosen.fit, -1, 1) < 0.05 ? 1 : 0;
      }
      const double sd = std::sqrt((squares - sum * sum / kTrials) / (kTrials - 1));
      EXPECT_NEAR(errors / kTrials / sd, 1, 0.1) << options << ' ' << share;
      EXPECT_NEAR(rejected / kTrials, 0.05, 0.022) << options << ' ' << share;
    }
  }
}

// A heap of about k rows or more makes a pole of the density, whose height single rows decide.
TEST(Inference, RejectsNoMoreThanItsLevelAtThePolesOfNearestNeighbours) {
  for (const char* options : {"adaptive=knn", "adaptive=knn, k=45", "adaptive=knn, k=70"}) {
    for (const double share : {0.4, 1.0}) {
      double rejected = 0;
      for (int seed = 0; seed < kTrials; ++seed) {
        Fitted model(heaped(share, seed), parse_options(options));
        rejected += density_test(model.fit, -1, 1) < 0.05 ? 1 : 0;
      }
      EXPECT_LT(rejected / kTrials, 0.072) << options << ' ' << share;
    }
  }
}

TEST(Inference, EqualsTheSumsOverEveryRow) {
  for (const bool is_uniform : {false, true}) {
    for (const double share : {0.0, 0.4, 1.0}) {
      const Values rows = heaped(share, 1);
      const auto n = static_cast<double>(rows.size());
      Fitted model(rows, parse_options(is_uniform ? "kernel=uniform, adjust=3" : ""));
      const double h = model.fit.bandwidth();
      const auto kernel = [&](double u) {
        return (is_uniform ? (std::abs(u) < 0.5 ? 1 : 0) : kKernelPeak * std::exp(-u * u / 2)) / h;
      };
      const double density = model.fit.density(1);
      double squares = 0;
      double lead = 0;
      double lead_squares = 0;
      for (const double x : rows) {
        squares += std::pow(kernel((x - 1) / h) - density, 2);
        const double difference = kernel((x - 1) / h) - kernel((x - 1.6) / h);
        lead += difference;
        lead_squares += difference * difference;
      }
      const double tolerance = is_uniform || share == 1 ? 1e-10 : 2e-3;  // of the bins
      EXPECT_NEAR(density_stderr(model.fit, 1) / (std::sqrt(squares) / n), 1, tolerance);
      EXPECT_NEAR(density_test(model.fit, 1, 1.6),
                  std::erfc(std::abs(lead) / std::sqrt(2 * lead_squares)), tolerance);
    }
  }
}

TEST(Inference, HasNoUnit) {
  for (const char* options : {"", "kernel=uniform", "adaptive=knn", "adaptive=variable"}) {
    const Values rows = draw("exponential", 500, 1);
    Fitted model(rows, parse_options(options));
    for (const double unit : {0x1p-900, 0x1p900}) {
      Values scaled = rows;
      for (double& x : scaled) x *= unit;
      Fitted other(scaled, parse_options(options));
      EXPECT_NEAR(density_stderr(other.fit, unit) * unit, density_stderr(model.fit, 1), 1e-10);
      EXPECT_NEAR(density_test(other.fit, unit, 1.2 * unit), density_test(model.fit, 1.2, 1), 1e-9);
    }
  }
}

TEST(Inference, MeasuresDistanceAroundACircle) {
  Values rows = draw("normal", 2000, 1);
  for (double& x : rows) x *= 10;
  Fitted line(rows, parse_options("bandwidth=2"));
  Fitted circle(rows, parse_options("bandwidth=2, period=360"));
  EXPECT_NEAR(density_stderr(circle.fit, 359), density_stderr(line.fit, -1), 1e-10);
  EXPECT_NEAR(density_test(circle.fit, 359, 2), density_test(line.fit, -1, 2), 1e-8);
}

TEST(Inference, AnswersAtExtremeValues) {
  const Values values = {-HUGE_VAL, -1.7e308, 0, 5e-324, 1, 1 + 1e-15, 3, 1.7e308, std::nan("")};
  for (const char* options : {"", "scale=log", "kernel=uniform", "adaptive=knn", "discrete=true",
                              "adaptive=variable", "adaptive=variable_unscaled"}) {
    for (const Values& rows : {integers(0, 99), repeated(3, 50)}) {
      Fitted model(rows, parse_options(options));
      for (const double a : values) {
        ASSERT_GE(density_stderr(model.fit, a), 0) << options << ' ' << a;
        for (const double b : values) {
          const double p = density_test(model.fit, a, b);
          ASSERT_TRUE(p >= 0 && p <= 1) << options << ' ' << a << ' ' << b;
        }
      }
    }
  }
}

}  // namespace
}  // namespace pdr::test
