#include "core/density/selectors.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/density/bandwidth.hpp"
#include "core/density/resolution.hpp"
#include "core/support.hpp"
#include "core/tally/accumulator.hpp"
#include "core/tally/statistics.hpp"

namespace pdr::test {
namespace {

using enum Selector;

constexpr std::array kOptimisers = {ucv, bcv, ccv, mcv, tcv, mlcv, amise};

double phi(double u) { return kKernelPeak * std::exp(-u * u / 2); }
double phi2(double u) { return (u * u - 1) * phi(u); }
double phi4(double u) { return ((u * u - 6) * u * u + 3) * phi(u); }
double phi6(double u) { return (((u * u - 15) * u * u + 45) * u * u - 15) * phi(u); }

// The mean of f(u) / h over the pairs of different rows.
template <class F>
double over_pairs(const Values& x, double h, F f) {
  long double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) sum += 2 * f((x[i] - x[j]) / h);
  }
  return static_cast<double>(sum / x.size() / (x.size() - 1) / h);
}

// What each selector minimises, straight from its definition.
double criterion(Selector selector, const Values& x, double h) {
  const Tally tally = tally_of_rows(x);
  const double n = tally.rows;
  if (selector == mlcv) {
    long double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += direct_log_sum(x, h, x[i], i);
    return static_cast<double>(std::log(h) - sum / n);
  }
  if (selector == amise) {
    const double iqr = quantile(tally.sample(), 0.75) - quantile(tally.sample(), 0.25);
    const double scale = std::min(moments_of(tally.sample()).sd, iqr / 1.349);
    const auto roughness = [&](double (*f)(double), int order, double g) {
      return std::abs(over_pairs(x, g, f) + f(0) / (n - 1) / g) / std::pow(g, order);
    };
    const double ratio = roughness(phi4, 4, 1.24 * scale * std::pow(n, -1.0 / 7)) /
                         roughness(phi6, 6, 1.23 * scale * std::pow(n, -1.0 / 9));
    const double pilot = 1.357 * std::pow(ratio, 1.0 / 7) * std::pow(h, 5.0 / 7);
    return std::abs(std::pow(kRoughness / n / roughness(phi4, 4, pilot), 0.2) - h);
  }
  const double trim = iqr_bandwidth(tally.sample()) / n;
  return kRoughness / (n * h) + over_pairs(x, h, [&](double u) {
           const double g = phi(u / std::numbers::sqrt2) / std::numbers::sqrt2;
           if (selector == bcv) return phi4(u / std::numbers::sqrt2) / std::pow(2, 2.5) / 4;
           if (selector == mcv) return g - phi(u) - phi2(u) / 2;
           if (selector == ccv) return g - phi(u) - phi2(u) / 2 + phi4(u) / 8;
           return selector == tcv && std::abs(u) * h < trim ? g : g - 2 * phi(u);
         });
}

std::optional<double> optimum(Selector selector, const Values& rows) {
  return optimal_bandwidth(tally_of_rows(rows).sample(), selector);
}

double chosen(Selector selector, const Values& rows) {
  Options options;
  options.selector = selector;
  return choose_bandwidth(tally_of_rows(rows).sample(), options);
}

Values mapped(Values values, double factor, double shift = 0) {
  for (double& value : values) value = value * factor + shift;
  return values;
}

Values rounded(Values values, double step) {
  for (double& value : values) value = std::round(value / step) * step;
  return values;
}

TEST(Selectors, FindTheOptimumOfTheDirectSum) {
  for (const Selector selector : kOptimisers) {
    int found = 0;
    for (const std::string& shape : shapes()) {
      for (const std::size_t size : {9, 40, 300}) {
        const Values rows = draw(shape, size, size);
        const std::optional<double> h = optimum(selector, rows);
        if (!h) continue;
        ++found;
        for (const double off : {1 - 4e-4, 1 + 4e-4}) {
          EXPECT_LT(criterion(selector, rows, *h), criterion(selector, rows, *h * off))
              << name_of(selector) << ' ' << shape << size;
        }
      }
    }
    EXPECT_GE(found, 8) << name_of(selector);
  }
}

TEST(Selectors, AgreeOnEveryTarget) {
  const Values rows = draw("exponential", 1000, 1);
  for (const Selector selector : kOptimisers) {
    const double h = optimum(selector, rows).value();
    on_every_target([&] { EXPECT_NEAR(optimum(selector, rows).value() / h, 1, 1e-8); });
  }
}

TEST(Selectors, FollowAChangeOfUnit) {
  for (const Values& rows : {draw("exponential", 3000, 1), draw("rounded", 20000, 1),
                             rounded(draw("normal", 5000, 1), 0.5), draw("cauchy", 30, 1)}) {
    for (const Selector selector : kOptimisers) {
      const double h = chosen(selector, rows);
      for (const double factor : {2.54, 1e-7, 0x1p-900, 1e305}) {
        EXPECT_NEAR(chosen(selector, mapped(rows, factor)) / factor / h, 1, 1e-7)
            << name_of(selector) << ' ' << factor;
      }
      EXPECT_NEAR(chosen(selector, mapped(rows, -1.8, 32)) / 1.8 / h, 1, 2e-4) << name_of(selector);
    }
  }
}

TEST(Selectors, DoNotCollapseOnRoundedValues) {
  for (const double step : {0.01, 0.1, 0.254, 1.0}) {
    const Values rows = rounded(draw("normal", 50000, 1), step);
    const Tally tally = tally_of_rows(rows);
    EXPECT_NEAR(tie_spacing(tally.sample()), step, 1e-9);
    for (const Selector selector : kOptimisers) {
      const double h = chosen(selector, rows);
      EXPECT_GT(h, iqr_bandwidth(tally.sample()) / 3) << name_of(selector) << ' ' << step;
      EXPECT_LT(h, 1) << name_of(selector) << ' ' << step;
    }
  }
}

TEST(Selectors, SeeNoRoundingInOneCommonValue) {
  const Tally tally = tally_of_rows(draw("normal", 100, 1) + repeated(0, 100) + repeated(9, 2));
  EXPECT_EQ(tie_spacing(tally.sample()), 0);
}

TEST(Selectors, IgnoreAWildValue) {
  const Values rows = draw("exponential", 2000, 1);
  for (const Selector selector : kOptimisers) {
    for (const Values& wild : {Values{1e6}, Values{1e300}, Values{1e308, -1e308}}) {
      const double h = optimum(selector, rows + wild).value();
      if (selector == mlcv) {
        EXPECT_NEAR(h / wild[0], std::sqrt(wild.size() / 2000.0), 1e-4);
      } else {
        EXPECT_NEAR(h / optimum(selector, rows).value(), 1, 0.02) << name_of(selector);
      }
    }
  }
}

TEST(Selectors, ApproachTheBestBandwidthOfANormal) {
  const Values rows = draw("normal", 200000, 1);
  const double best = 1.06 * std::pow(200000, -0.2);
  EXPECT_NEAR(chosen(normal, rows) / best, 1, 0.01);
  EXPECT_NEAR(chosen(amise, rows) / best, 1, 0.03);
  EXPECT_NEAR(chosen(bcv, rows) / best, 1, 0.1);
}

TEST(Selectors, FindAnOptimumFarBelowTheRule) {
  const Values spike = mapped(draw("normal", 30000, 1), 1e-7);
  // The other rows add to the variance term alone, and h grows as its fifth root.
  EXPECT_NEAR(optimum(bcv, spike + draw("normal", 40000, 2)).value() / optimum(bcv, spike).value(),
              std::pow(7.0 / 3, 0.2), 0.1);
  const Values rows = draw("normal", 2000, 1);
  EXPECT_NEAR(optimum(mlcv, rows + repeated(1e300, 2)).value(),
              optimum(mlcv, rows + repeated(20, 2)).value(), 1e-3);
}

TEST(Selectors, SayWhenThereIsNoOptimum) {
  static std::string said;
  const Host original = host;
  host.notice = [](const std::string& message, const char* /*hint*/) { said = message; };
  const Values rows = repeated(0, 60) + repeated(1, 40);
  const double h = chosen(ucv, rows);
  host = original;
  EXPECT_EQ(h, chosen(iqr, rows));
  EXPECT_NE(said.find("\"ucv\""), std::string::npos);
}

}  // namespace
}  // namespace pdr::test
