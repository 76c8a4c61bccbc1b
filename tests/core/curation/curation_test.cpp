#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/curation/remote.hpp"
#include "core/curation/survey.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

Values even(double low, double high, int count) {
  Values values;
  for (int i = 0; i < count; ++i) values.push_back(low + (high - low) * i / (count - 1));
  return values;
}

Bulk bulk_of(double low, double high, const Values& others = {}, const Options& options = {}) {
  Ranges ranges;
  ranges.add(low, high);
  const Fitted fitted(even(low, high, 5000) + others);
  return {ranges, fitted.tally.sample(), options};
}

// The keys are the rows' numbers.
Rows rows_of(const Values& values) {
  Rows rows;
  for (const double x : values) {
    rows.keys.add(std::to_string(rows.values.size()));
    rows.values.push_back(x);
  }
  return rows;
}

Values listed(const Values& values, const Rules& rules) {
  Values found;
  for (const Finding& f : survey(rows_of(values), rules).findings) found.push_back(values[f.row]);
  return found;
}

Rules at_level(double level) {
  Rules rules;
  rules.level = level;
  return rules;
}

TEST(Bulk, DistanceIsAFoldWhereOneHasMeaning) {
  EXPECT_DOUBLE_EQ(bulk_of(10, 20).distance(15), 1);
  EXPECT_DOUBLE_EQ(bulk_of(10, 20).distance(60), 3);
  EXPECT_DOUBLE_EQ(bulk_of(10, 20).distance(2), 5);
  EXPECT_DOUBLE_EQ(bulk_of(-10, 10).distance(50), 3);
  EXPECT_DOUBLE_EQ(bulk_of(-20, -10).distance(-40), 3);
  EXPECT_DOUBLE_EQ(bulk_of(1, 11, even(-3, 0, 50)).distance(0.001), 1.0999);
  EXPECT_DOUBLE_EQ(bulk_of(1, 11, {0}).distance(0.001), 1000);
}

TEST(Bulk, DistanceRisesOutwardThroughZero) {
  const Bulk bulk = bulk_of(10, 20, {-15, 0, 0.5, 3});
  double last = 1;
  for (const double x : {9.0, 3.0, 0.5, 0.0, -15.0, -1e308}) {
    EXPECT_GT(bulk.distance(x), last) << x;
    last = bulk.distance(x);
  }
}

TEST(Bulk, DistanceGoesRoundACircle) {
  Options options;
  options.period = 360;
  const Bulk bulk = bulk_of(160, 180, {}, options);
  EXPECT_DOUBLE_EQ(bulk.distance(-170), 1.5);
  EXPECT_DOUBLE_EQ(bulk.distance(150), 1.5);
  EXPECT_DOUBLE_EQ(bulk.distance(170 + 720), 1);
}

TEST(Bulk, SuggestsOnlyAHundredfoldSlipIntoANarrowBulk) {
  EXPECT_EQ(bulk_of(86, 100).suggestion(0.994, false), 99.4);
  EXPECT_EQ(bulk_of(86, 100).suggestion(1, false), 100);
  EXPECT_EQ(bulk_of(0.15, 0.31).suggestion(24.5, false), 0.245);
  EXPECT_EQ(bulk_of(86, 100).suggestion(9.9, false), std::nullopt);
  EXPECT_EQ(bulk_of(86, 100).suggestion(0.5, false), std::nullopt);
  EXPECT_EQ(bulk_of(1.3, 14.7).suggestion(0.035, false), std::nullopt);
  EXPECT_EQ(bulk_of(1.3, 14.7).suggestion(0.035, true), 3.5);
  EXPECT_EQ(bulk_of(1, 8, even(-3, 0, 50)).suggestion(0.02, false), std::nullopt);
}

TEST(Survey, ListsWhatIsFlaggedAndLittleElse) {
  for (const std::string& shape : shapes()) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      const Values values = draw(shape, 100 << seed % 6, seed);
      Values ours = listed(values, at_level(0.05));
      Values flags = flagged(values, 0.05);
      std::ranges::sort(ours);
      std::ranges::sort(flags);
      EXPECT_TRUE(std::ranges::includes(ours, flags)) << shape << seed;
      if (shape != "spike" && shape != "clusters") {
        EXPECT_LE(ours.size(), flags.size() + 2) << shape << seed;
      }
    }
  }
}

TEST(Survey, ADenseClusterOfSlipsIsListedAtEveryLevel) {
  for (const int slips : {5, 60, 400, 900}) {
    const Values values = even(90, 100, 10000) + even(0.9, 1, slips);
    for (const double level : {1e-9, 0.001, 0.05}) {
      const Survey found = survey(rows_of(values), at_level(level));
      ASSERT_GE(found.findings.size(), static_cast<std::size_t>(slips));
      for (int i = 0; i < slips; ++i) {
        const Finding& finding = found.findings[i];
        EXPECT_EQ(finding.row, static_cast<Index>(10000 + i));
        EXPECT_EQ(finding.assessment.cluster_rows, slips);
        EXPECT_NEAR(finding.assessment.suggestion.value_or(95), 95, 5);
      }
    }
  }
}

TEST(Survey, AFewSlipsBeyondAStrayAreRemote) {
  const Values usual = even(93, 100, 1500) + even(40, 92, 60) + Values{17.2};
  for (const Values& slips : {Values{0.98, 0.3}, Values{0.98, 0.985, 0.99}}) {
    EXPECT_TRUE(Remote(Fitted(usual + slips).tally.sample(), {}).contains(slips.front()));
  }
  // A tail that runs on to zero has such gaps by chance.
  EXPECT_FALSE(
      Remote(Fitted(even(0.06, 1, 38) + Values{0.009, 0.004}).tally.sample(), {}).contains(0.009));
}

TEST(Survey, ASecondPopulationOrASpikeAtZeroIsNotRemote) {
  const auto is_remote = [](const Values& values, double x) {
    return Remote(Fitted(values).tally.sample(), {}).contains(x);
  };
  EXPECT_FALSE(is_remote(repeated(100, 800) + even(290, 296, 200), 293));
  EXPECT_FALSE(is_remote(even(99, 101, 920) + even(290, 296, 80), 293));
  EXPECT_FALSE(is_remote(draw("lognormal", 1000, 1) + repeated(0, 30), 0));
  EXPECT_TRUE(is_remote(even(2005, 2020, 1000) + repeated(1900, 30), 1900));
}

TEST(Survey, InvalidValuesAndPlaceholdersComeFirst) {
  Rules rules = at_level(0.01);
  rules.options.upper_limit = 1e6;
  rules.set_placeholders(Values{55, std::nan("")});
  const Values found = listed(integers(1, 100) + Values{5000, HUGE_VAL, 2e6, 55}, rules);
  EXPECT_EQ(Values(found.begin(), found.begin() + 5), (Values{2e6, HUGE_VAL, 55, 55, 5000}));
}

TEST(Survey, ASmallGroupIsJudgedAgainstTheWholeColumn) {
  Rows rows = rows_of(integers(1, 100) + Values{50, 51, 400, 400});
  for (std::size_t i = 0; i < 104; ++i)
    rows.groups.push_back(rows.group_names.add(i < 100 ? "a" : "b"));
  const Survey found = survey(rows, {});
  ASSERT_EQ(found.findings.size(), 8U);
  EXPECT_EQ(found.findings[0].row, 102U);
  EXPECT_EQ(found.findings[0].basis, Basis::whole_column);
  EXPECT_EQ(found.findings[0].same_value, 2U);
  EXPECT_EQ(found.unjudged, 0U);
  EXPECT_EQ(survey(rows, at_level(0.001)).unjudged, 104U);
}

TEST(Survey, OrderOfRowsAndExtremeValuesChangeNothing) {
  std::mt19937 random(1);
  for (const Values& extra : {Values{}, Values{1e308, -1e307}, Values{5e-324, 0, 0}}) {
    for (const double unit : {1.0, 1e-310, 1e300}) {
      Values values = draw("lognormal", 300, 2);
      for (double& x : values) x *= unit;
      values = values + extra;
      const Values first = listed(values, {});
      std::ranges::shuffle(values, random);
      EXPECT_EQ(listed(values, {}), first);
      EXPECT_GE(first.size(), 15U);
    }
  }
}

TEST(Judge, AStoredModelGivesTheSameAssessments) {
  const Values values = draw("rounded", 2000, 3) + repeated(9999, 20);
  const Rules rules;
  const auto made = make_judge(values, {}, rules);
  const Vector<char> bytes = made->model();
  const auto opened = open_judge({bytes.data(), bytes.size()}, rules);
  for (const double x : draw("cauchy", 300, 4) + Values{9999, 1e9}) {
    const Assessment a = made->assess({x}, rules);
    const Assessment b = opened->assess({x}, rules);
    EXPECT_EQ(std::tie(a.reason, a.rank, a.distance), std::tie(b.reason, b.rank, b.distance));
    EXPECT_EQ(opened->passes({x}), b.reason == Reason::none);
  }
}

TEST(Texts, FindsDuplicatesWithinGroups) {
  Texts keys;
  Dictionary names;
  Vector<Index> groups;
  for (int i = 0; i < 5000; ++i) {
    keys.add(std::to_string(i % 2500));
    groups.push_back(names.add(std::to_string(i / 5)));
    EXPECT_EQ(groups.back(), static_cast<Index>(i / 5));
  }
  EXPECT_EQ(find_duplicate(keys, groups), std::nullopt);
  EXPECT_GE(find_duplicate(keys, {}).value_or(0), 2500U);
  groups[2507] = groups[7];
  EXPECT_EQ(find_duplicate(keys, groups), 2507U);
}

}  // namespace
}  // namespace pdr::test
