// Standard errors and p-values, against seeded simulations.
#include "core/fit/inference.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/support.hpp"

namespace pdr::test {
namespace {

constexpr int kTrials = 1000;

// The formulas are for a density that is level across the kernel, and leave out a term of relative
// size f h / R. Hence narrow kernels.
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
      const double density = model.fit.density(1);
      sum += density;
      squares += density * density;
      errors += density_stderr(model.fit, 1);
      for (std::size_t k = 0; k < rejected.size(); ++k) {
        const double x = kHalfDistances[k];
        rejected[k] += density_test(model.fit, -x, x) < 0.05 ? 1 : 0;
      }
      detected += density_test(model.fit, 0, 2.5) < 0.05 ? 1 : 0;
    }
    const double sd = std::sqrt((squares - sum * sum / kTrials) / (kTrials - 1));
    EXPECT_NEAR(errors / kTrials / sd, 1, 0.1) << options;
    for (std::size_t k = options[0] == 'd' ? 1 : 0; k < rejected.size(); ++k) {
      EXPECT_NEAR(rejected[k] / kTrials, 0.05, 0.022) << options << ' ' << kHalfDistances[k];
    }
    EXPECT_GT(detected / kTrials, 0.9) << options;
  }
}

TEST(Inference, GivesTheStatedStandardError) {
  for (const auto& [options, roughness] : {std::pair("", kRoughness), {"kernel=uniform", 1.0}}) {
    Fitted model(draw("normal", 500, 1), parse_options(options));
    Fit& fit = model.fit;
    EXPECT_NEAR(density_stderr(fit, 0.3),
                std::sqrt(fit.density(0.3) * roughness / (500 * fit.bandwidth())), 1e-15);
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
