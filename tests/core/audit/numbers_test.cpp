// How the audit scores and repairs numbers.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/audit/table_support.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr::test {
namespace {

ColumnLaw law_of(const Values& rows) { return ColumnLaw(tally_of_rows(rows).sample(), {}); }

TEST(Tail, ScoresAValueByTheShareOfRowsBeyondIt) {
  for (const char* shape : {"normal", "lognormal", "exponential", "cauchy"}) {
    Values rows = draw(shape, 20000, 1);
    std::ranges::sort(rows);
    const Tally tally = tally_of_rows(rows);
    const Tails tails(Quantiles(tally.sample(), 0), tally.rows, {1e-9, 0.01, 1});
    for (const std::size_t beyond : {9000, 3000, 700, 150, 30}) {
      const double counted = -std::log10(2.0 * static_cast<double>(beyond) / tally.rows);
      EXPECT_NEAR(tails.score(rows[rows.size() - beyond]), counted, 0.1) << shape << beyond;
      EXPECT_NEAR(tails.score(rows[beyond]), counted, 0.1) << shape << beyond;
      EXPECT_NEAR(tails.score(tails.within(counted).high), counted, 1e-9) << shape << beyond;
    }
  }
}

TEST(Tail, ContinuesKnownLawsFarPastTheSampleAndErrsOnTheQuietSide) {
  const std::vector<std::function<double(double)>> laws = {
      [](double p) { return -std::log(p); }, [](double p) { return std::pow(p, -0.25); },
      [](double p) { return std::pow(p, -0.5); }};
  for (const auto& beyond : laws) {
    const double score = Tail(beyond, 10000, {1e-9, 0.01, 1}).score(beyond(0.5e-6));
    EXPECT_LE(score, 6);
    EXPECT_GT(score, 4.5);
  }
}

TEST(ColumnLaw, ErrorsDoNotLengthenTheTailThatJudgesThem) {
  for (const std::size_t errors : {1, 20, 300}) {
    Values rows = draw("normal", 20000, 2);
    for (std::size_t i = 0; i < errors; ++i) rows[i] = 100 + 10 * rows[i];
    const ColumnLaw law = law_of(rows);
    EXPECT_GT(law.judge(100).score, 10) << errors;
    EXPECT_LT(law.judge(3).score, 3) << errors;
  }
}

TEST(ColumnLaw, FreshRowsOfEveryShapeSeldomScoreHigh) {
  for (const std::string& shape : shapes()) {
    const ColumnLaw law = law_of(draw(shape, 5000, 3));
    const auto is_high = [&](double x) { return law.judge(x).score > 4; };
    EXPECT_LE(std::ranges::count_if(draw(shape, 20000, 4), is_high), 10) << shape;  // 2 expected
  }
}

TEST(ColumnLaw, ACountThatIsNearlyAlwaysZeroMayBeAnything) {
  EXPECT_LT(law_of(repeated(0, 198) + Values{4, 23}).judge(23).score, 4);
}

std::optional<double> repaired(double value, double low, double high, int decimals) {
  const Span usual{low, high};
  const auto repair = find_repair(value, {{usual}, {usual}, ColumnType::number, decimals, true});
  return repair ? std::optional(repair->value) : std::nullopt;
}

TEST(Repair, NamesTheSlipThatMakesAValueOrdinary) {
  EXPECT_EQ(repaired(0.994, 85, 100, 1), 99.4);
  EXPECT_EQ(repaired(-3.18, 3.1, 3.2, 2), 3.18);
  EXPECT_EQ(repaired(2087, 1970, 1999, 0), 1987);
  EXPECT_EQ(repaired(100, 160, 162, 0), 161);
  EXPECT_EQ(repaired(8145, 1830, 1860, 0), 1845);
}

TEST(Repair, OffersNothingThatChanceWouldOften) {
  EXPECT_EQ(repaired(5000, 10, 90, 0), std::nullopt);
  EXPECT_EQ(repaired(777, 3.1, 3.2, 2), std::nullopt);
}

TEST(Repair, ATailWithoutAGapHoldsNoTenfoldSlips) {
  Values bulk = draw("uniform", 20000, 5);
  const auto [low, high] = std::ranges::minmax(bulk);
  for (double& x : bulk) x = 1.5 + 1.5 * (x - low) / (high - low);
  Values tail;
  for (int i = 0; i < 150; ++i) tail.push_back(3 * std::exp(i / 60.0));
  const auto repair_in = [](const Values& rows) {
    return find_repair(20, Expectation::of_column(law_of(rows), ColumnType::number, 2));
  };
  EXPECT_TRUE(repair_in(bulk + repeated(20, 1)));
  EXPECT_FALSE(repair_in(bulk + tail));
}

// Three long-tailed columns, of which the last is the product of the others.
std::vector<Values> products(std::size_t count) {
  std::vector<Values> columns = {draw("lognormal", count, 6), draw("lognormal", count, 7), {}};
  for (std::size_t i = 0; i < count; ++i) columns[2].push_back(columns[0][i] * columns[1][i]);
  return columns;
}

TEST(TableModel, FindsASmallMissOfAnExactRelation) {
  std::vector<Values> columns = products(3000);
  columns[2][17] *= 1.3;
  const Batch table = batch_of(columns);
  TableModel model = model_of(table);
  Auditor auditor(model);
  const std::span<const Finding> found = auditor.judge(table, model.likely_score());
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].row, 17U);
}

TEST(TableModel, AStoredOneScoresEachRowAloneAsTheOriginalScoresThemAll) {
  std::vector<Values> columns = products(700);
  columns[0][3] *= 100;
  TableModel model = model_of(batch_of(columns));
  const Vector<char> bytes = model.bytes();
  TableModel stored(std::string_view(bytes.data(), bytes.size()));
  Values one_by_one;
  for (std::size_t i = 0; i < columns[0].size(); ++i) {
    const Values row =
        scores_of(stored, batch_of({{columns[0][i]}, {columns[1][i]}, {columns[2][i]}}));
    one_by_one.insert(one_by_one.end(), row.begin(), row.end());
  }
  EXPECT_EQ(one_by_one, scores_of(model, batch_of(columns)));
}

// A shape at any magnitude, perhaps following another column, with some absurd cells.
Values absurd_column(std::size_t count, const Values& other, std::mt19937_64& random) {
  const Values absurd = {0, -1, 1e308, -1.7e308, 5e-324, 1e-300, 999, 1e19, 3e38, NAN, HUGE_VAL};
  const Values factors = {1, 1, 0, 1e-310, 1e-40, 1e40, 1e300, -1e15};
  Values values = draw(shapes()[random() % shapes().size()], count, random());
  const double factor = factors[random() % factors.size()];
  const bool follows = !other.empty() && random() % 2 == 0;
  const std::size_t every = 1 + random() % (random() % 2 == 0 ? 5 : 100);
  const std::size_t first = random();
  const std::size_t kinds = 1 + random() % 3;
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = follows ? factor * (other[i] + values[i] / 100) : factor * values[i];
    if (random() % every == 0) values[i] = absurd[(first % 64 + random() % kinds) % absurd.size()];
  }
  return values;
}

TEST(TableModel, AnyNumbersGiveAModelThatCanBeStoredAndScoresThatCanBeRead) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const std::size_t count = 1 + random() % (seed % 2 == 0 ? 40 : 600);
    std::vector<Values> columns = {absurd_column(count, {}, random)};
    while (columns.size() < 4) columns.push_back(absurd_column(count, columns.back(), random));
    const Batch table = batch_of(columns);
    const Vector<char> bytes = model_of(table).bytes();
    TableModel model(std::string_view(bytes.data(), bytes.size()));
    const Printer print = [](Index, double x) { return std::to_string(x); };
    for (const ColumnFinding& finding : model.column_findings(print)) {
      ASSERT_EQ(finding.description.message.find("nan"), std::string::npos);
    }
    Auditor auditor(model);
    const std::span<const Finding> found = auditor.judge(table, 3);
    for (const Finding& finding : found.first(std::min<std::size_t>(found.size(), 20))) {
      ASSERT_TRUE(finding.score >= 3 && finding.score <= kCertainScore) << finding.score;
      const std::string expected = auditor.describe(finding, print).expected;
      ASSERT_EQ(expected.find("nan"), std::string::npos) << expected;
    }
  }
}

}  // namespace
}  // namespace pdr::test
