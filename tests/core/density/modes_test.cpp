// The bandwidth where empty gaps lie between modes.
#include "core/density/modes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/density/bandwidth.hpp"
#include "core/joint_support.hpp"
#include "core/support.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr::test {
namespace {

struct Mode {
  std::size_t rows;
  double centre;
  double sd = 1;
};

Values mixture(const std::vector<Mode>& modes, double stretch = 1) {
  Values rows;
  for (const Mode& mode : modes) {
    for (const double z : draw("normal", mode.rows, rows.size() + 1)) {
      rows.push_back(stretch * mode.centre + mode.sd * z);
    }
  }
  return rows;
}

double bandwidth(const Values& rows, const std::string& options = "") {
  return Fitted(rows, parse_options(options)).fit.bandwidth();
}

// The rule's bandwidth for as many rows of one standard Normal mode.
double unit_bandwidth(const Values& rows) { return 0.79 * 1.349 * std::pow(rows.size(), -0.2); }

TEST(Modes, SetTheBandwidthWhateverTheGaps) {
  std::vector<std::vector<Mode>> mixtures = {{{600, 10}, {400, 100}},
                                             {{500, 0}, {500, 20}},
                                             {{750, 0}, {250, 100}},
                                             {{251, 0}, {749, 100}},
                                             {{10, 0}, {10, 100}},
                                             {{10, 0}, {10, 100}, {10, 200}},
                                             {{400, 0}, {300, 200, 2}, {300, 5000, 3}},
                                             {{260, 0}, {480, 100}, {260, 1e6}},
                                             {{700, 0, 0.5}, {300, 1000, 10}},
                                             {{500, 0, 0}, {500, 100}},
                                             {{800, 0, 0}, {200, 100}},
                                             {{490, 0}, {490, 1000}, {20, 500, 200}}};
  for (const int count : {4, 7, 12, 30}) {
    mixtures.emplace_back();
    for (int k = 0; k < count; ++k) mixtures.back().push_back({200, 100.0 * k});
  }
  for (std::size_t m = 0; m < mixtures.size(); ++m) {
    for (const double stretch : {1.0, 1e6}) {
      const Values rows = mixture(mixtures[m], stretch);
      EXPECT_GT(bandwidth(rows), unit_bandwidth(rows) / 2) << m << ' ' << stretch;
      EXPECT_LT(bandwidth(rows), unit_bandwidth(rows) * 2.5) << m << ' ' << stretch;
    }
  }
}

TEST(Modes, EachHaveTheirOutliers) {
  const Values rows = mixture({{600, 10}, {400, 100}});
  Fitted model(rows);
  for (const double x : {-5, 25, 55, 95, 105}) EXPECT_LE(model.fit.rank(x), 0.01) << x;
  const Values flags = flagged(rows, 0.05);
  EXPECT_GT(std::ranges::count_if(flags, [](double x) { return x < 50; }), 10);
  EXPECT_GT(std::ranges::count_if(flags, [](double x) { return x > 50; }), 10);
}

TEST(Modes, MoveTheBandwidthByDegreesAsTheyPart) {
  for (const std::size_t rows : {8, 30, 1000}) {
    double previous = bandwidth(mixture({{rows, 0}, {rows, 0}}));
    for (double apart = 0.05; apart < 40; apart += 0.05) {
      const double h = bandwidth(mixture({{rows, 0}, {rows, apart}}));
      ASSERT_NEAR(h / previous, 1, 0.1) << rows << " rows, " << apart << " apart";
      previous = h;
    }
  }
}

TEST(Modes, AreSeldomSeenInOrdinarySamples) {
  for (const std::string shape : {"normal", "uniform", "exponential", "lognormal", "cauchy"}) {
    for (const double step : {0.0, 0.1, 0.5, 1.0}) {
      for (const std::size_t size : {6, 10, 15, 25, 50, 300}) {
        int changed = 0;
        int halved = 0;
        for (int seed = 0; seed < 1000; ++seed) {
          Values rows = draw(shape, size, seed);
          for (double& x : rows) x = step > 0 ? step * std::round(x / step) : x;
          const Tally tally = tally_of_rows(rows);
          if (tally.values.size() == 1) continue;
          const double ratio = iqr_bandwidth(tally.sample()) / one_mode_bandwidth(tally.sample());
          changed += ratio != 1 ? 1 : 0;
          halved += ratio < 0.5 ? 1 : 0;
        }
        EXPECT_LE(changed, size < 50 ? 10 : 0) << shape << ' ' << step << ' ' << size;
        EXPECT_LE(halved, 2) << shape << ' ' << step << ' ' << size;
      }
    }
  }
}

TEST(Modes, BoundTheSelectorsSearch) {
  for (const std::string name : {"ucv", "bcv", "ccv", "mcv", "tcv", "mlcv", "amise"}) {
    for (const std::size_t size : {10, 200}) {
      for (const Values& rows :
           {mixture({{3 * size, 0}, {2 * size, 100}}), mixture({{4 * size, 0}, {size, 18}}),
            mixture({{2 * size, 0}, {size, 300}, {2 * size, 1000}})}) {
        EXPECT_LT(bandwidth(rows, "selector=" + name), 4 * unit_bandwidth(rows)) << name << size;
      }
    }
  }
}

TEST(Modes, SetTheNormalReferenceBandwidth) {
  const Values rows = mixture({{600, 10}, {400, 100}});
  EXPECT_NEAR(bandwidth(rows, "selector=normal") / unit_bandwidth(rows), 1, 0.2);
}

TEST(Modes, AreFoundOnACircleAndOnTheLogScale) {
  Values rows = mixture({{400, 0}, {300, 120}, {300, 240}});
  EXPECT_NEAR(bandwidth(rows, "period=360") / unit_bandwidth(rows), 1, 0.2);
  for (double& x : rows) x = std::exp(x);
  EXPECT_NEAR(bandwidth(rows, "scale=log") / unit_bandwidth(rows), 1, 0.2);
}

TEST(Modes, AreFoundOnEachAxisOfAJointFit) {
  for (const std::size_t size : {100, 5000}) {
    const Values modes = mixture({{3 * size, 10}, {2 * size, 100}});
    const Values plain = draw("normal", modes.size(), 99);
    const double h = fit_of({modes, plain})->x_axis().bandwidth();
    EXPECT_NEAR(h / std::pow(modes.size(), -1.0 / 6), 1, 0.2);
    EXPECT_EQ(fit_of({plain, modes})->y_axis().bandwidth(), h);
  }
}

}  // namespace
}  // namespace pdr::test
