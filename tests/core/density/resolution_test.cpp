// Rounding steps, and the ranges that must stay whole across them.
#include "core/density/resolution.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/fit/summary.hpp"
#include "core/support.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr::test {
namespace {

Values on_grid(double step, double offset = 0, std::size_t size = 20000) {
  Values rows = draw("normal", size, 1);
  for (double& x : rows) x = offset + step * std::round(14 + 2 * x);
  return rows;
}

double step_of(const Values& rows) { return rounding_step(tally_of_rows(rows).sample()); }

std::size_t pieces(const Values& rows, double fraction, const std::string& options = "") {
  Fitted model(rows, parse_options(options));
  return most_probable_range(model.fit, fraction).size();
}

TEST(RoundingStep, IsFoundInAnyUnitAndAtAnyOffset) {
  for (const double step : {1.0, 0.5, 60.0, 1.0 / 3, 2.54, 3e-200, 7e200}) {
    for (const double offset : {0.0, 0.37 * step, 1.7e9 * step}) {
      for (const std::size_t size : {40, 20000}) {
        EXPECT_NEAR(step_of(on_grid(step, offset, size)) / step, 1, 1e-6) << step << ' ' << size;
      }
      for (const char* options : {"", "scale=log", "kernel=uniform", "adaptive=variable",
                                  "adaptive=knn", "discrete=true"}) {
        EXPECT_EQ(pieces(on_grid(step, offset), 0.95, options), 1U) << step << ' ' << options;
      }
    }
  }
}

TEST(RoundingStep, SurvivesValuesOffTheGrid) {
  Values strays = draw("normal", 200, 2);
  for (double& x : strays) x = 14 + 2 * x;
  for (const Values& extra : {Values{14.5}, Values{13.2, 13.2, 15.01, 1e9}, strays}) {
    EXPECT_EQ(step_of(on_grid(1) + extra), 1);
    EXPECT_EQ(pieces(on_grid(1) + extra, 0.9), 1U);
    Fitted model(on_grid(1) + extra);
    EXPECT_EQ(clusters_of(model.fit, 0.05).size(), 1U);
  }
}

TEST(RoundingStep, SurvivesASecondRounding) {
  Values thirds = on_grid(1.0 / 3);
  for (double& x : thirds) x = std::round(100 * x) / 100;
  EXPECT_EQ(pieces(thirds, 0.95), 1U);
  Values inches_in_centimetres = on_grid(2.54);
  for (double& x : inches_in_centimetres) x = std::round(x);
  EXPECT_EQ(pieces(inches_in_centimetres, 0.95), 1U);
}

TEST(RoundingStep, IsThatOfTheHeaps) {
  for (const std::size_t size : {5000, 300000}) {
    Values rows = draw("normal", size, 3);
    for (std::size_t i = 0; i < size; ++i) {
      const double step = i % 10 < 3 ? 10 : i % 10 < 6 ? 5 : 1;
      rows[i] = step * std::round((70 + 12 * rows[i]) / step);
    }
    EXPECT_EQ(step_of(rows), 10);
    for (const double fraction : {0.3, 0.5, 0.8, 0.95, 0.99}) {
      EXPECT_EQ(pieces(rows, fraction), 1U) << size << ' ' << fraction;
    }
  }
}

TEST(RoundingStep, MayBeARatioOnTheLogScale) {
  Values dilutions = on_grid(1);
  for (double& x : dilutions) x = std::exp2(x);
  EXPECT_EQ(mpr(dilutions, 0.9, parse_options("scale=log")), "{[2048,131072]}");
}

TEST(RoundingStep, IsNotTheDistanceBetweenModes) {
  EXPECT_EQ(pieces(repeated(0, 500) + repeated(100, 500), 0.9), 2U);
  EXPECT_EQ(pieces(repeated(0, 300) + repeated(100, 300) + repeated(1000, 300), 0.9), 3U);
  EXPECT_EQ(pieces(on_grid(0.5) + on_grid(0.5, 100), 0.9), 2U);
  for (const double sd : {0.4, 1.0, 3.0}) {
    Values rows = draw("normal", 30000, 4);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = std::round(i % 3 * 100 + sd * rows[i]);
    EXPECT_EQ(pieces(rows, 0.9), 3U) << sd;
  }
}

TEST(RoundingStep, DoesNotHideARareValueOfTheGridOrARareCode) {
  const Values rows =
      repeated(0, 300) + repeated(5, 300) + Values{10} + repeated(15, 300) + repeated(20, 300);
  EXPECT_EQ(mpr(rows, 0.9), "{[0,5],[15,20]}");
  EXPECT_EQ(mpr(on_grid(1) + Values{14.5}, 0.9, parse_options("discrete=true")),
            "{[11,14],[15,17]}");
}

}  // namespace
}  // namespace pdr::test
