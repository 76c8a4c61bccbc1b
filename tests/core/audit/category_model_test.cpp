#include "core/audit/category_model.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "core/audit/text_support.hpp"
#include "core/base/error.hpp"

namespace pdr::test {
namespace {

constexpr std::size_t kRows = 10000;
using Place = std::pair<Index, Index>;  // a column and a row
using Places = std::set<Place>;

// Columns of categories, named a, b, c and so on, with a model of each.
struct Table {
  explicit Table(std::vector<Strings> texts, ColumnType type = ColumnType::text, double scale = 1)
      : columns(std::move(texts)), rows(scale * static_cast<double>(columns[0].size())) {
    for (const Strings& column : columns) {
      ColumnSpec& spec = specs.emplace_back();
      spec.name.assign(1, static_cast<char>('a' + levels.size()));
      spec.type = type;
      levels.emplace_back(cells_of(column));
      cells.emplace_back();
      for (const std::string& text : column) cells.back().push_back(levels.back().of(text));
    }
    for (Index c = 0; c < columns.size(); ++c) models.emplace_back(context(c), cells, rows);
  }

  [[nodiscard]] CategoryModel::Context context(Index c) const { return {c, specs, levels}; }

  // Changes a cell after the models have been learnt.
  void set(Index c, Index row, const std::string& text) {
    columns[c][row] = text;
    cells[c][row] = levels[c].of(text);
  }

  CategoryModel::Opinion judge(Index c, Index row) {
    return models[c].judge(context(c), cells, row, columns[c][row]);
  }

  Description describe(Index c, Index row) {
    return models[c].describe(context(c), cells, row, judge(c, row),
                              [&](Index other) { return columns[other][row]; });
  }

  // As in a table of ten columns.
  Places likely_errors() {
    Places found;
    for (Index c = 0; c < columns.size(); ++c) {
      for (Index row = 0; row < columns[c].size(); ++row) {
        if (judge(c, row).score >= std::log10(rows) + 2) found.insert({c, row});
      }
    }
    return found;
  }

  std::vector<Strings> columns;
  double rows;
  Vector<ColumnSpec> specs;
  Vector<Levels> levels;
  LevelTable cells;
  std::vector<CategoryModel> models;
};

Strings cycle(const Strings& values, std::size_t rows = kRows) {
  return strings_of(rows, [&](std::size_t i) { return values[i % values.size()]; });
}

Strings coded(const std::string& prefix, std::size_t count, std::size_t first = 0) {
  return strings_of(count, [&](std::size_t i) { return prefix + std::to_string(first + i); });
}

// Words of two to four syllables, many of which lie close by chance.
Strings names(std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  return strings_of(count, [&](std::size_t /*i*/) {
    std::string name;
    for (std::size_t left = 2 + random() % 3; left > 0; --left) {
      name += "bcdfghklmwprstvz"[random() % 16];
      name += "aeiou"[random() % 5];
    }
    name[0] = static_cast<char>(name[0] - 32);
    return name;
  });
}

Strings zipf(const Strings& values, double exponent, std::uint64_t seed) {
  std::vector<double> weights;
  for (std::size_t i = 1; i <= values.size(); ++i) weights.push_back(std::pow(i, -exponent));
  std::discrete_distribution<std::size_t> pick(weights.begin(), weights.end());
  std::mt19937_64 random(seed);
  return strings_of(kRows, [&](std::size_t /*i*/) { return values[pick(random)]; });
}

// a, of 200 values, determines b, of 40, which determines c, of 8.
std::vector<Strings> nested(std::size_t rows = kRows) {
  return {cycle(coded("zip", 200, 100), rows), cycle(names(40, 1), rows), cycle(names(8, 2), rows)};
}

TEST(Categories, FindsVariantsOfACommonValue) {
  Strings makers = cycle({"BOEING", "AIRBUS", "EMBRAER", "CANADAIR", "ŠKODA"});
  const Strings slips = {"Boeing", "AIRBUS ", "EMBREAR", "CANADAIR LTD", "škoda", "BOING"};
  std::ranges::copy(slips, makers.begin());
  makers[6] = "CESSNA";
  std::ranges::copy(names(30, 3), makers.begin() + 7);
  Table table({makers});
  EXPECT_EQ(table.likely_errors().size(), slips.size());
  for (Index row = 0; row < slips.size(); ++row) {
    EXPECT_EQ(table.judge(0, row).kind, Kind::spelling);
    EXPECT_EQ(table.describe(0, row).suggestion, makers[100 + row]);
  }
  EXPECT_EQ(table.describe(0, 0).message,
            R"(a is "Boeing", but 1,992 rows have "BOEING". Did you mean "BOEING"?)");
}

TEST(Categories, FindsMostTyposInALargeVocabulary) {
  const Strings clean = zipf(names(500, 4), 0.7, 5);
  Strings dirty = clean;
  std::mt19937_64 random(6);
  for (std::size_t row = 0; row < 200; ++row) {
    dirty[row].insert(1 + random() % dirty[row].size(), 1, static_cast<char>('a' + random() % 26));
  }
  Table table({dirty});
  const Places found = table.likely_errors();
  // Sound names of four letters lie so close together here that a likeness to one proves little.
  double planted = 0;
  double hits = 0;
  for (Index row = 0; row < 200; ++row) {
    if (clean[row].size() == 4) continue;
    ++planted;
    hits += found.contains({0, row});
  }
  EXPECT_GE(hits, 0.95 * planted);
  for (const auto& [column, row] : found) {
    EXPECT_EQ(table.describe(column, row).suggestion, clean[row]) << dirty[row];
  }
}

TEST(Categories, IsQuietOnSoundVocabularies) {
  for (const double exponent : {0.0, 1.0, 1.5, 2.0, 3.0}) {
    for (const std::size_t count : {5, 30, 1001, 20000}) {
      Strings letters;
      for (std::size_t i = 0; i < std::min<std::size_t>(count, 26 * 26); ++i) {
        letters.push_back({'Q', static_cast<char>('A' + i / 26), static_cast<char>('A' + i % 26)});
      }
      Table table({zipf(coded("cat_", count, 1), exponent, 7), zipf(names(count, 8), exponent, 9),
                   zipf(coded("A320-", count, 200), exponent, 10), zipf(letters, exponent, 11)});
      for (const auto& [column, row] : table.likely_errors()) {
        ADD_FAILURE() << exponent << " " << count << ": " << table.describe(column, row).message;
      }
      for (const CategoryModel& model : table.models) EXPECT_TRUE(model.predictors().empty());
    }
  }
}

TEST(Categories, IsQuietOnARareFamilyOfCodes) {
  Strings codes = cycle(coded("al_test-", 9), 1000);
  std::ranges::copy(coded("ak_test-", 9), codes.begin());
  EXPECT_EQ(Table({codes}).likely_errors(), Places());
}

TEST(Categories, IsQuietOnRareLabelsAndFlags) {
  Strings flags = cycle({"false"});
  flags[0] = "true";
  EXPECT_EQ(Table({flags}).likely_errors(), Places());
  Strings labels = cycle({"open", "closed"});
  labels[0] = "Open";
  labels[1] = "unknown";
  EXPECT_EQ(Table({labels}, ColumnType::label).likely_errors(), Places());
}

TEST(Categories, JudgesValuesThatTheSampleMissed) {
  Table table({zipf(coded("Cat_", 20000), 1, 12)}, ColumnType::text, 1000);
  table.set(0, 0, "Cat_123456");
  table.set(0, 1, "CAT_1");
  EXPECT_EQ(table.likely_errors(), (Places{{0, 1}}));
  EXPECT_LT(table.judge(0, 0).score, 2);
}

TEST(Categories, FindsAStrangerInAClosedSet) {
  Strings airports = cycle({"EWR", "JFK", "LGA"});
  airports[0] = "Boston";
  Table table({airports});
  EXPECT_EQ(table.likely_errors(), (Places{{0, 0}}));
  EXPECT_EQ(table.describe(0, 0).suggestion, "");
}

TEST(Categories, FindsABreachOfAFixedFormat) {
  Strings codes = cycle(coded("AB-", 300, 100));
  codes[0] = "12-XYZW";
  codes[1] = "zq-999";
  Table table({codes});
  EXPECT_EQ(table.likely_errors(), (Places{{0, 0}, {0, 1}}));
  EXPECT_EQ(table.describe(0, 0).message,
            R"(a is "12-XYZW", but nearly all values are written like "AB-102".)");
}

TEST(Categories, FindsBlanksOnlyWhereTheyAreRare) {
  Strings colours = cycle({"red", "green", "blue"});
  colours[0] = " ";
  colours[1] = "N/A";
  Table table({colours});
  EXPECT_EQ(table.likely_errors(), (Places{{0, 0}, {0, 1}}));
  EXPECT_EQ(table.judge(0, 0).kind, Kind::missing);
  EXPECT_EQ(table.judge(0, 1).kind, Kind::placeholder);
  std::fill_n(colours.begin(), 500, "N/A");
  EXPECT_EQ(Table({colours}).likely_errors(), Places());
}

TEST(Categories, BlamesTheOneWrongCellOfARow) {
  const std::vector<Strings> clean = nested();
  for (Index wrong = 0; wrong < clean.size(); ++wrong) {
    std::vector<Strings> columns = clean;
    columns[wrong][0] = clean[wrong][1];
    Table table(columns);
    EXPECT_EQ(table.likely_errors(), (Places{{wrong, 0}}));
    EXPECT_EQ(table.judge(wrong, 0).kind, Kind::inconsistent);
    EXPECT_FALSE(table.describe(wrong, 0).because.empty());
    EXPECT_EQ(table.describe(wrong, 0).suggestion, wrong > 0 ? clean[wrong][0] : "");
  }
}

TEST(Categories, BlamesAMisspeltDeterminantAlone) {
  std::vector<Strings> columns = nested();
  columns[1][0] += 'x';
  Table table(columns);
  EXPECT_EQ(table.likely_errors(), (Places{{1, 0}}));
  EXPECT_EQ(table.describe(1, 0).suggestion, columns[1][40]);
  EXPECT_EQ(table.models[1].predictors()[0], 0U);
  EXPECT_GT(table.models[1].explained(), 0.99);
}

TEST(Categories, SaysWhenTwoCellsCannotBeToldApart) {
  std::vector<Strings> columns = {cycle(coded("shop", 100)), cycle({"north", "south"})};
  columns[1][0] = "south";
  EXPECT_EQ(Table(columns).describe(1, 0).message,
            R"(b is "south", but 99 of the 100 rows with a "shop0" have "north", so either of the )"
            "two may be wrong.");
}

TEST(Categories, IsQuietWhereADependencyIsLoose) {
  std::mt19937_64 random(13);
  std::vector<Strings> columns = nested();
  for (std::size_t row = 0; row < kRows; ++row) {
    if (random() % 20 == 0) columns[1][row] = columns[1][random() % kRows];
    if (random() % 1000 == 0) columns[2][row] = "Refunded";
  }
  EXPECT_EQ(Table(columns).likely_errors(), Places());
}

TEST(Categories, TrustsBinsOfANumberOnlyAwayFromABorder) {
  Strings grades =
      strings_of(kRows, [](std::size_t i) { return i <= kRows / 2 ? "fail" : "pass"; });
  grades[2000] = "pass";
  Table table({grades, grades});
  table.levels[1] = {};
  for (Index row = 0; row < kRows; ++row) table.cells[1][row] = row / (kRows / 20);
  table.models[0] = CategoryModel(table.context(0), table.cells, kRows);
  EXPECT_GT(table.judge(0, 2000).score, 6);
  EXPECT_LT(table.judge(0, kRows / 2).score, 1);
}

TEST(Categories, CopesWithTinyAndConstantColumns) {
  for (const Strings& texts : {Strings{},
                               {""},
                               {"a"},
                               {"a", "A"},
                               cycle({"same"}),
                               cycle({std::string(5000, 'a'), "\xFF\xFE"}, 10)}) {
    Table table({texts, texts});
    table.models[0].check(table.context(0));
    EXPECT_EQ(table.likely_errors(), Places());
  }
}

TEST(Categories, DoesNotDependOnTheOrderOfRows) {
  std::vector<Strings> columns = nested();
  columns[1][0] += 'x';
  columns[2][1] = columns[2][2];
  Table table(columns);
  for (Strings& column : columns) std::ranges::reverse(column);
  Table reversed(columns);
  for (Index c = 0; c < columns.size(); ++c) {
    for (Index row = 0; row < 10; ++row) {
      EXPECT_EQ(table.judge(c, row).score, reversed.judge(c, kRows - 1 - row).score);
    }
  }
}

TEST(Categories, IsStoredAndChecked) {
  std::vector<Strings> columns = nested(1000);
  columns[1][0] += 'x';
  columns[1][1] = columns[1][2];
  Table table(columns);
  const std::string message = table.describe(1, 1).message;
  const std::string bytes = saved(table.models[1]);
  table.models[1] = loaded<CategoryModel>(bytes);
  table.models[1].check(table.context(1));
  EXPECT_EQ(table.describe(1, 1).message, message);

  std::mt19937_64 random(14);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(random());
    try {
      table.models[1] = loaded<CategoryModel>(changed);
      table.models[1].check(table.context(1));
      for (Index row = 0; row < 3; ++row) {
        const double score = table.judge(1, row).score;
        EXPECT_TRUE(score >= 0 && score < kCertainScore) << at;
        EXPECT_FALSE(table.describe(1, row).message.empty());
      }
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::bad_binary);
    }
  }
}

}  // namespace
}  // namespace pdr::test
