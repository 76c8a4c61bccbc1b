#include "core/fit/cutoffs.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/base/error.hpp"
#include "core/model/codec.hpp"
#include "core/model/stored_cutoffs.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

// The fitted values, points in every gap between them, and some far beyond.
Values probes_for(const Fit& fit) {
  const Doubles x = fit.sample().values;
  Values probes = {-1e300, 1e300, x.front() - fit.bandwidth(), x.back() + fit.bandwidth()};
  for (std::size_t i = 0; i < x.size(); ++i) {
    probes.push_back(x[i]);
    if (i == 0) continue;
    for (const double part : {1e-9, 0.2, 0.5, 0.9})
      probes.push_back(std::lerp(x[i - 1], x[i], part));
  }
  return probes;
}

TEST(Cutoffs, FlagJustAsRanksDo) {
  for (const std::string& shape : shapes()) {
    for (const std::size_t size : {12, 100, 3000}) {
      for (const double adjust : {0.1, 1.0, 5.0}) {
        Options options;
        options.adjust = adjust;
        Fitted model(draw(shape, size, size), options);
        for (const double level : {0.01, 0.05, 0.45}) {
          const Cutoffs cutoffs(model.fit, level);
          if (!cutoffs.can_judge()) continue;
          for (const double x : probes_for(model.fit)) {
            const bool flag = model.fit.rank(x) <= level;
            ASSERT_EQ(cutoffs.sure_flag(x).value_or(flag), flag) << shape << size << ' ' << x;
          }
        }
      }
    }
  }
}

TEST(Cutoffs, AreReadFromTheFrontOfALargeModel) {
  Fitted model(draw("normal", 5000, 1));
  const Encoder encoder(model.fit.sample(), {}, stored_cutoffs_for(model.fit.sample(), {}));
  std::string bytes(encoder.size(), '\0');
  encoder.write(bytes.data());
  bytes.resize(kFrontSize);
  EXPECT_FALSE(cutoffs_in(bytes, 0.02));
  for (const double level : {0.01, 0.05}) {
    const Cutoffs fresh(model.fit, level);
    const Cutoffs stored = cutoffs_in(bytes, level).value();
    for (const double x : probes_for(model.fit)) ASSERT_EQ(stored.sure_flag(x), fresh.sure_flag(x));
  }
  bytes[3 * kHeaderSize] ^= 1;
  EXPECT_THROW(cutoffs_in(bytes, 0.05), Error);
}

TEST(Cutoffs, AreIgnoredWhereOtherRulesMadeThem) {
  Fitted model(draw("normal", 5000, 1));
  for (const char rules : {'C', 'Z'}) {
    std::string cutoffs = stored_cutoffs_for(model.fit.sample(), {});
    write_header(rules, cutoffs);
    const Encoder encoder(model.fit.sample(), {}, cutoffs);
    std::string bytes(encoder.size(), '\0');
    encoder.write(bytes.data());
    EXPECT_FALSE(cutoffs_in(bytes, 0.05));
    EXPECT_EQ(decode(bytes).tally.values, model.tally.values);
    bytes[3 * kHeaderSize] ^= 1;
    EXPECT_THROW(cutoffs_in(bytes, 0.05), Error);
  }
}

TEST(Cutoffs, AreRightAtTheEndsOfTheirRanges) {
  for (const std::string& shape : shapes()) {
    Fitted model(draw(shape, 5000, 3));
    const Cutoffs cutoffs(model.fit, kDefaultLevel);
    const Ranges& ranges = cutoffs.surely_unflagged();
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      for (const double end : {ranges.lows[i], ranges.highs[i]}) {
        for (const double step : {0.0, 1e-6, -1e-6, 1e-5, -1e-5, 1e-4, -1e-4}) {
          const double x = end + step * model.fit.bandwidth();
          const bool flag = model.fit.rank(x) <= kDefaultLevel;
          ASSERT_EQ(cutoffs.sure_flag(x).value_or(flag), flag) << shape << ' ' << x;
        }
      }
    }
  }
}

TEST(Cutoffs, SeldomNeedTheFit) {
  for (const std::string shape : {"normal", "lognormal", "cauchy"}) {
    Fitted model(draw(shape, 20000, 1));
    const Cutoffs cutoffs(model.fit, kDefaultLevel);
    int doubtful = 0;
    for (const double x : draw(shape, 20000, 2)) doubtful += cutoffs.sure_flag(x) ? 0 : 1;
    EXPECT_LT(doubtful, 20000 / 500) << shape;
  }
}

}  // namespace
}  // namespace pdr::test
