#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

#include "core/fit/compare.hpp"
#include "core/plot/joint_plot.hpp"
#include "core/plot/plots.hpp"
#include "core/plot/profile.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

using plot::Axis;

const Values kExtremes = {-DBL_MAX, -1e308, -1e15, -1,        -5e-324, 0,        5e-324, 1e-310,
                          1e-300,   0.3,    1,     0.1 + 0.2, 1.7e9,   1e15 + 1, 1e300,  DBL_MAX};

double sorted_quantile(Values rows, double p) {
  std::ranges::sort(rows);
  const double place = p * static_cast<double>(rows.size() - 1);
  return std::lerp(rows[std::floor(place)], rows[std::ceil(place)], place - std::floor(place));
}

void expect_only_finite_pixels(const std::string& svg) {
  for (std::size_t at = 0; (at = svg.find(" d=\"", at)) != std::string::npos;) {
    at += 4;
    ASSERT_EQ(svg[svg.find_first_not_of("MLHVZh0123456789. -", at)], '"') << svg;
  }
  EXPECT_EQ(svg.find("NaN"), std::string::npos) << svg;
  EXPECT_EQ(svg.find("Infinity"), std::string::npos) << svg;
}

TEST(Axis, KeepsOrderAndLabelsItselfAtAnyMagnitude) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    Values ends(4);
    for (double& end : ends) end = kExtremes[random() % kExtremes.size()];
    std::ranges::sort(ends);
    SCOPED_TRACE(testing::PrintToString(ends));
    const Axis axis({{ends[1], ends[2]}, {ends[0], ends[3]}});
    double position = -HUGE_VAL;
    double place = 0;
    for (int i = 0; i <= 50; ++i) {
      const double next = axis.position_at(i / 50.0);
      ASSERT_TRUE(std::isfinite(next) && next >= position) << i;
      ASSERT_TRUE(axis.place_of(next) >= place && axis.place_of(next) <= 1) << i;
      position = next;
      place = axis.place_of(next);
    }
    const std::vector<plot::Tick> ticks = axis.ticks(600, false);
    ASSERT_GE(ticks.size(), 2U);
    for (const plot::Tick& tick : ticks) {
      if (tick.place == 0 || tick.place == 1) continue;
      ASSERT_EQ(axis.place_of(std::strtod(tick.label.c_str(), nullptr)), tick.place);
    }
  }
}

TEST(Axis, PlacesAndPositionsAreInverse) {
  const Axis axis({{0, 50}, {-1e6, 1e300}});
  for (int i = 0; i <= 1000; ++i) {
    EXPECT_NEAR(axis.place_of(axis.position_at(i / 1000.0)), i / 1000.0, 1e-9);
  }
}

TEST(Profile, FollowsTheDirectSumAndCountsTheFlags) {
  for (const std::string& shape : shapes()) {
    SCOPED_TRACE(shape);
    const Values rows = draw(shape, 600, 3);
    Fitted fitted(rows);
    const double h = fitted.fit.bandwidth();
    const Axis axis(plot::extent_of(fitted.fit));
    const plot::Profile profile(fitted.fit, axis, 200);
    EXPECT_EQ(profile.flagged.at_5, flagged(rows, 0.05).size());
    EXPECT_EQ(profile.flagged.at_1, flagged(rows, 0.01).size());
    double peak = 0;
    for (const double x : rows) peak = std::max<double>(peak, direct_density(rows, h, x));
    EXPECT_GE(profile.peak, 0.99 * peak);
    for (int s = 0; s < 200; ++s) {
      const double low = axis.position_at(s / 200.0);
      const double high = axis.position_at((s + 1) / 200.0);
      if (high - low >= h / 4) continue;
      EXPECT_NEAR(profile.slices[s].height,
                  direct_density(rows, h, axis.position_at(profile.place(s))), 1e-9 * peak);
    }
    for (const double x : flagged(rows, 0.01)) {
      const int s = std::min(199, static_cast<int>(200 * axis.place_of(x)));
      EXPECT_EQ(profile.slices[s].worst_row, plot::Zone::flagged_at_1) << x;
    }
  }
}

TEST(Profile, AWildValueLeavesTheBulkItsRoom) {
  for (const int size : {9, 100, 5000}) {
    Fitted fitted(integers(1, size) + Values{1e308});
    const Axis axis(plot::extent_of(fitted.fit));
    EXPECT_GT(axis.place_of(size) - axis.place_of(1), 0.3) << size;
    EXPECT_EQ(axis.place_of(1e308), 1);
  }
}

TEST(Plots, SurviveExtremeValuesAndOptions) {
  std::mt19937_64 random(2);
  const std::vector<std::string> settings = {"",
                                             "scale=log",
                                             "bandwidth=5e-324",
                                             "bandwidth=1e308",
                                             "lower_limit=1, upper_limit=1e15",
                                             "scale=log, bandwidth=1e300",
                                             "discrete=true",
                                             "kernel=uniform",
                                             "adaptive=knn",
                                             "adaptive=variable",
                                             "period=360",
                                             "period=5e-324",
                                             "period=1.7e308"};
  plot::Layout layout;
  layout.width = 240;
  layout.height = 160;
  for (int trial = 0; trial < 600; ++trial) {
    Values rows = trial % 3 == 0 ? integers(1, 60) : Values();
    Vector<plot::Point> points;
    for (std::uint64_t more = random() % 5; more > 0; --more) {
      rows = rows + repeated(kExtremes[random() % kExtremes.size()], 1 + random() % 2 * 40);
      points.push_back({rows.back(), kExtremes[random() % kExtremes.size()]});
    }
    const std::string& setting = settings[random() % settings.size()];
    SCOPED_TRACE(setting + testing::PrintToString(rows));
    Fitted fitted(rows, parse_options(setting));
    Fit& fit = fitted.fit;
    expect_only_finite_pixels(plot::density_plot(fit, layout, 0.5, plot::Overlay()));
    expect_only_finite_pixels(plot::qq_plot(fit, layout));
    expect_only_finite_pixels(plot::groups_plot({{"", [&](auto use) { use(fit); }}}, layout));
    expect_only_finite_pixels(plot::series_plot({{"", points}}, {.log_x = trial % 2 == 0}, layout));
    EXPECT_EQ(plot::sparkline(fit, 7, false).size(), fit.empty() ? 0U : 7U);
  }
}

TEST(Plots, JointPlotSurvivesExtremeValues) {
  std::mt19937_64 random(3);
  const std::vector<std::string> settings = {"", "period=360", "bandwidth=5e-324",
                                             "bandwidth=1e308, bandwidth_y=1"};
  for (int trial = 0; trial < 100; ++trial) {
    Values xs = trial % 2 == 0 ? draw("normal", 60, trial) : Values();
    Values ys = trial % 2 == 0 ? draw("rounded", 60, trial) : Values();
    for (std::uint64_t more = 1 + random() % 3; more > 0; --more) {
      xs.push_back(kExtremes[random() % kExtremes.size()]);
      ys.push_back(kExtremes[random() % kExtremes.size()]);
    }
    SCOPED_TRACE(trial);
    Model2d model(
        StoredPoints{parse_options(settings[random() % settings.size()]), points_of(xs, ys)});
    expect_only_finite_pixels(plot::joint_plot(model, {}));
  }
}

TEST(Svg, BrokenUtf8AndControlCharactersAreReplaced) {
  const auto drawn = [](std::string_view text) {
    plot::Svg svg(1, 1, "");
    svg.text(0, 0, text);
    std::string out = svg.finish();
    out.erase(out.rfind("</text>"));
    return out.substr(out.rfind('>') + 1);
  };
  EXPECT_EQ(drawn("<é\U0001F600"), "&#60;&#233;&#128512;");
  EXPECT_EQ(drawn("a\tb"), "a b");
  for (const char* bad : {"\x1B", "\x7F", "\x80", "\xFF", "\xE2\x82", "\xC2\x9B", "\xED\xA0\x80",
                          "\xEF\xBF\xBF", "\xF7\xBF\xBF\xBF", "\xC0\x80"}) {
    EXPECT_EQ(drawn(std::string(bad) + "x"), "&#65533;x");
  }
}

TEST(Compare, AgreesWithTheDefinitions) {
  for (const std::string& shape : shapes()) {
    for (const std::size_t size : {100, 333}) {
      SCOPED_TRACE(shape);
      const Values rows = draw(shape, size, size);
      const auto n = static_cast<double>(size);
      const auto q = [&](double p) { return sorted_quantile(rows, p); };
      double mean = 0;
      for (const double x : rows) mean += x / n;
      double variance = 0;
      Values deviations;
      for (const double x : rows) {
        variance += (x - mean) * (x - mean) / (n - 1);
        deviations.push_back(std::abs(x - q(0.5)));
      }
      const double by_sd = 2.5758293035489 * std::sqrt(variance);
      const double by_mad = 2.5758293035489 * 1.4826022185056 * sorted_quantile(deviations, 0.5);
      const double by_iqr = 1.5 * (q(0.75) - q(0.25));
      const std::vector<plot::Span> fences = {{mean - by_sd, mean + by_sd},
                                              {q(0.25) - by_iqr, q(0.75) + by_iqr},
                                              {q(0.5) - by_mad, q(0.5) + by_mad},
                                              {q(0.005), q(0.995)}};
      Fitted fitted(rows);
      const std::vector<Comparison> rules = compare(fitted.fit, 0.01);
      EXPECT_EQ(rules[0].share, static_cast<double>(flagged(rows, 0.01).size()) / n);
      for (std::size_t i = 0; i < fences.size(); ++i) {
        const Comparison& rule = rules[i + 1];
        EXPECT_NEAR(*rule.low, fences[i].low, 1e-10 * by_sd) << rule.method;
        EXPECT_NEAR(*rule.high, fences[i].high, 1e-10 * by_sd) << rule.method;
        const auto outside = [&](double x) { return x < *rule.low || x > *rule.high; };
        EXPECT_EQ(rule.share, static_cast<double>(std::ranges::count_if(rows, outside)) / n);
      }
    }
  }
}

}  // namespace
}  // namespace pdr::test
