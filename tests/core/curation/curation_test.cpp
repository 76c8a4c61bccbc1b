#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/curation/survey.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

Values even(double low, double high, int count) {
  Values values;
  for (int i = 0; i < count; ++i) values.push_back(low + (high - low) * i / (count - 1));
  return values;
}

double distance_from(double low, double high, double x, std::optional<double> period = {}) {
  Usual usual;
  usual.bulk.add(low, high);
  return usual.distance(x, period);
}

Scoring scoring_of(double x, const Values& values) {
  return Scorer(Fitted(values).tally.sample(), {}, ColumnType::number).score(x);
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
  for (const ListedRow& f : survey(rows_of(values), rules).findings) found.push_back(values[f.row]);
  return found;
}

Rules at_level(double level) {
  Rules rules;
  rules.level = level;
  return rules;
}

TEST(Usual, DistanceIsAFoldWhereOneHasMeaning) {
  EXPECT_DOUBLE_EQ(distance_from(10, 20, 15), 1);
  EXPECT_DOUBLE_EQ(distance_from(10, 20, 60), 3);
  EXPECT_DOUBLE_EQ(distance_from(10, 20, 2), 5);
  EXPECT_DOUBLE_EQ(distance_from(10, 20, -20), 4);
  EXPECT_DOUBLE_EQ(distance_from(-10, 10, 50), 3);
  EXPECT_DOUBLE_EQ(distance_from(-20, -10, -40), 3);
}

TEST(Usual, DistanceGoesRoundACircle) {
  EXPECT_DOUBLE_EQ(distance_from(160, 180, -170, 360), 1.5);
  EXPECT_DOUBLE_EQ(distance_from(160, 180, 150, 360), 1.5);
  EXPECT_DOUBLE_EQ(distance_from(160, 180, 170 + 720, 360), 1);
}

TEST(Scorer, SuggestsASlipOnlyWhereChanceWouldSeldomGiveOne) {
  EXPECT_EQ(scoring_of(0.994, even(86, 100, 5000)).suggestion, 99.4);
  EXPECT_EQ(scoring_of(9.5, even(86, 100, 5000)).suggestion, 95);
  EXPECT_EQ(scoring_of(24.5, even(0.15, 0.31, 5000)).suggestion, 0.245);
  EXPECT_EQ(scoring_of(0.5, even(86, 100, 5000)).suggestion, std::nullopt);
  EXPECT_EQ(scoring_of(0.02, even(1, 8, 5000) + even(-3, 0, 50)).suggestion, std::nullopt);
}

TEST(Scorer, AnInvalidValueNeedsLessEvidence) {
  const Fitted wide(even(1.3, 14.7, 5000));
  Scorer scorer(wide.tally.sample(), {}, ColumnType::number);
  EXPECT_EQ(scorer.score(0.035).suggestion, std::nullopt);
  EXPECT_EQ(scorer.suggestion_for_invalid(0.035), 3.5);
}

TEST(Scorer, NeverClearsASuspectValue) {
  for (const std::string& shape : shapes()) {
    const Values values = draw(shape, 2000, 1) + repeated(0, 60) + even(5000, 6000, 100);
    const Fitted fitted(values);
    Scorer scorer(fitted.tally.sample(), {}, ColumnType::number);
    for (const double x : values + draw("cauchy", 500, 2)) {
      ASSERT_EQ(scorer.suspects(x), scorer.score(x).is_suspect()) << shape << x;
    }
  }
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
        const ListedRow& finding = found.findings[i];
        EXPECT_GE(finding.row, 10000U);
        EXPECT_EQ(finding.judgement.cluster_rows, slips);
        if (const double x = values[finding.row]; x > 0.901 && x < 0.999) {
          EXPECT_NEAR(finding.judgement.suggestion.value_or(0), 100 * x, 1e-9);
        }
        // Several percent of the rows may be a second kind of row.
        EXPECT_EQ(finding.judgement.reason, slips < 100 ? Reason::likely_error : Reason::doubtful);
      }
    }
  }
}

TEST(Scorer, AFewSlipsBeyondAStrayAreLikelyErrors) {
  const Values usual = even(93, 100, 1500) + even(40, 92, 60) + Values{17.2};
  for (const Values& slips : {Values{0.98, 0.3}, Values{0.98, 0.985, 0.99}}) {
    EXPECT_TRUE(scoring_of(slips.front(), usual + slips).is_likely_error);
  }
  // A tail that runs on to zero has such gaps by chance.
  EXPECT_FALSE(scoring_of(0.009, even(0.06, 1, 38) + Values{0.009, 0.004}).is_suspect());
}

TEST(Scorer, ASecondPopulationOrASpikeAtZeroIsNoLikelyError) {
  EXPECT_FALSE(scoring_of(293, repeated(100, 800) + even(290, 296, 200)).is_suspect());
  EXPECT_FALSE(scoring_of(293, even(99, 101, 920) + even(290, 296, 80)).is_likely_error);
  EXPECT_FALSE(scoring_of(0, draw("lognormal", 1000, 1) + repeated(0, 30)).is_likely_error);
  EXPECT_TRUE(scoring_of(1900, even(2005, 2020, 1000) + repeated(1900, 30)).is_likely_error);
}

TEST(Survey, InvalidValuesAndPlaceholdersComeFirst) {
  Rules rules = at_level(0.01);
  rules.options.upper_limit = 1e6;
  rules.add_placeholders(Values{55, std::nan("")});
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
  const Survey strict = survey(rows, at_level(0.001));
  EXPECT_EQ(strict.unjudged + strict.findings.size(), 104U);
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

TEST(Judge, AStoredModelGivesTheSameJudgements) {
  const Values values = draw("rounded", 2000, 3) + repeated(9999, 20);
  const Values givens = draw("uniform", values.size(), 5);
  Rules rules;
  for (const bool has_given : {false, true}) {
    rules.has_given = has_given;
    const auto made = make_judge(values, givens, rules);
    const Vector<char> bytes = made->model();
    const auto opened = open_judge({bytes.data(), bytes.size()}, rules);
    for (const double x : draw("cauchy", 300, 4) + Values{9999, 1e9}) {
      for (const double given : {0.3, 1e6}) {
        const Judgement a = made->judge({x, given}, rules);
        const Judgement b = opened->judge({x, given}, rules);
        EXPECT_EQ(std::tie(a.reason, a.rank, a.score, a.distance, a.suggestion),
                  std::tie(b.reason, b.rank, b.score, b.distance, b.suggestion));
        EXPECT_EQ(opened->passes({x, given}), b.reason == Reason::none);
      }
    }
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
