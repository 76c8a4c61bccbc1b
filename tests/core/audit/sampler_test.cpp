#include "core/audit/sampler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace pdr {
namespace {

constexpr std::size_t kRows = 1000;

struct Drawn {
  RowSample sample;
  int passes = 0;

  [[nodiscard]] const Vector<double>& numbers() const { return sample.batch.columns[0].numbers; }
  [[nodiscard]] double share_below(double limit, std::size_t first = kRows) const {
    const auto end = numbers().begin() + std::ptrdiff_t(std::min(first, numbers().size()));
    return static_cast<double>(
               std::count_if(numbers().begin(), end, [=](double x) { return x < limit; })) /
           static_cast<double>(end - numbers().begin());
  }
};

// Each row is a number and a text of up to 99 bytes. A third column is left empty.
Drawn draw(const std::vector<double>& table, std::size_t bytes = SIZE_MAX / 2) {
  Sampler sampler(3, true, {kRows, bytes});
  Drawn drawn;
  do {
    ++drawn.passes;
    for (const double x : table) {
      RowHash hash;
      hash.add(std::bit_cast<std::uint64_t>(x));
      sampler.offer(hash.value(), [&](Batch& batch) {
        batch.columns[0].numbers.push_back(x);
        batch.columns[1].texts.add(std::string(static_cast<std::size_t>(x) % 100, 'a'));
        for (const int column : {0, 1}) batch.columns[column].is_null.push_back(0);
        ++batch.rows;
      });
    }
  } while (sampler.needs_another_pass());
  drawn.sample = std::move(sampler).take();
  return drawn;
}

template <class Value>
std::vector<double> table_of(int rows, Value value) {
  std::vector<double> table(rows);
  for (int i = 0; i < rows; ++i) table[i] = value(i);
  return table;
}

TEST(Sampler, KeepsASmallTableWholeAndSaysWhereEachRowCame) {
  const auto table = table_of(kRows, [](int i) { return i / 2; });
  const Drawn drawn = draw(table);
  ASSERT_TRUE(drawn.sample.arrivals);
  EXPECT_TRUE(drawn.sample.repeated);
  Vector<Index> arrivals = *drawn.sample.arrivals;
  ASSERT_EQ(arrivals.size(), kRows);
  for (std::size_t i = 0; i < kRows; ++i) EXPECT_EQ(drawn.numbers()[i], table[arrivals[i]]);
  std::ranges::sort(arrivals);
  EXPECT_EQ(std::ranges::adjacent_find(arrivals), arrivals.end());
  EXPECT_EQ(draw({}).sample.batch.rows, 0U);
}

TEST(Sampler, DrawsDistinctRowsEvenlyInOnePass) {
  for (const int rows : {1001, 2000, 50'000}) {
    const Drawn drawn = draw(table_of(rows, [](int i) { return i; }));
    EXPECT_EQ(drawn.passes, 1);
    EXPECT_EQ(drawn.sample.table_rows, static_cast<std::uint64_t>(rows));
    EXPECT_EQ(drawn.sample.batch.rows, kRows);
    EXPECT_FALSE(drawn.sample.repeated || drawn.sample.arrivals);
    EXPECT_NEAR(drawn.share_below(0.3 * rows), 0.3, 0.05);
    EXPECT_TRUE(drawn.sample.batch.columns[2].is_null.empty());
  }
}

TEST(Sampler, GivesAHeavilyRepeatedRowItsShareThroughoutTheSample) {
  for (int common = 0; common < 20; ++common) {
    const Drawn drawn =
        draw(table_of(50'000, [=](int i) { return i % 10 < 7 ? common : 100 + i; }));
    EXPECT_EQ(drawn.sample.batch.rows, kRows);
    EXPECT_NEAR(drawn.share_below(100), 0.7, 0.002);
    EXPECT_NEAR(drawn.share_below(100, 200), 0.7, 0.12);
  }
}

TEST(Sampler, CountsFewDistinctRowsExactlyInOnePass) {
  const Drawn drawn =
      draw(table_of(90'000, [](int i) { return std::floor(std::sqrt(i / 100.0)); }));
  EXPECT_EQ(drawn.passes, 1);
  EXPECT_NEAR(drawn.share_below(15), 0.25, 0.015);
}

TEST(Sampler, SpreadsOverManyRowsThatAllRepeat) {
  Vector<double> numbers = draw(table_of(100'000, [](int i) { return i % 2500; })).numbers();
  std::ranges::sort(numbers);
  EXPECT_EQ(std::unique(numbers.begin(), numbers.end()) - numbers.begin(), std::ptrdiff_t{kRows});
}

TEST(Sampler, StaysWithinItsBytes) {
  for (const int rows : {900, 20'000}) {
    const Batch batch = draw(table_of(rows, [](int i) { return i; }), 20'000).sample.batch;
    EXPECT_NEAR(static_cast<double>(18 * batch.rows + batch.columns[1].texts.bytes()), 19'900, 100);
  }
}

TEST(Sampler, DependsOnNoOrder) {
  std::mt19937 random(1);
  // Counts of every size, so that some lie on each side of any threshold.
  auto table =
      table_of(60'000, [](int i) { return i % 2 == 0 ? 600'000 / (i + 20) : 1'000'000 + i; });
  for (const std::size_t bytes : {SIZE_MAX / 2, std::size_t{30'000}}) {
    const Drawn first = draw(table, bytes);
    EXPECT_EQ(first.passes, 2);
    for (int round = 0; round < 5; ++round) {
      std::ranges::shuffle(table, random);
      if (round == 0) std::ranges::sort(table);
      EXPECT_EQ(draw(table, bytes).numbers(), first.numbers());
    }
  }
}

}  // namespace
}  // namespace pdr
