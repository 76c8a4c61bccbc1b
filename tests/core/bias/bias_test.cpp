// The rank tests, alignments and contacts, each beside its definition written out.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "core/base/error.hpp"
#include "core/bias/alignment.hpp"
#include "core/bias/contacts.hpp"
#include "core/bias/ranksum.hpp"
#include "core/bias/spearman.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

RankSum test_of(const Values& sample, const Values& other) {
  return rank_sum(tally_of_rows(sample).sample(), tally_of_rows(other).sample());
}

Values midranks(const Values& rows) {
  Values ranks;
  for (const double x : rows) {
    const auto below = std::ranges::count_if(rows, [=](double y) { return y < x; });
    ranks.push_back(below + (std::ranges::count(rows, x) + 1) / 2.0);
  }
  return ranks;
}

// As a parallel plan does it: every third row through each of two workers.
template <class State, class Add>
State in_parts(std::size_t rows, Add add) {
  std::array<State, 3> parts;
  for (std::size_t i = rows; i-- > 0;) add(parts[i % 3], i);
  for (const int i : {2, 1}) {
    ByteWriter measure;
    parts[i].write(measure);
    std::string bytes(measure.size(), 0);
    ByteWriter writer(bytes.data());
    parts[i].write(writer);
    ByteReader reader(bytes);
    parts[0].merge(reader);
  }
  return parts[0];
}

TEST(RankSum, EqualsTheTextbookForm) {
  for (const std::string& shape : shapes()) {
    const Values sample = draw(shape, 120, 1);
    const Values all = sample + draw(shape, 200, 2) + draw("rounded", 80, 3);
    const Values ranks = midranks(all);
    double u = -120 * 121 / 2.0;
    double ties = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      u += i < 120 ? ranks[i] : 0;
      ties += std::pow(std::ranges::count(all, all[i]), 2) - 1;
    }
    const double z = (u - 120 * 140) / std::sqrt(120 * 280 / 12.0 * (401 - ties / (400 * 399)));
    const RankSum test = test_of(sample, Values(all.begin() + 120, all.end()));
    EXPECT_NEAR(test.auc, u / (120 * 280), 1e-15) << shape;
    EXPECT_NEAR(test.z, z, 1e-12) << shape;
    EXPECT_NEAR(test.p / std::erfc(std::abs(z) / std::numbers::sqrt2), 1, 1e-10) << shape;
  }
}

TEST(RankSum, KeepsTheLogarithmWherePUnderflows) {
  for (const int rows : {800, 900, 915, 920, 990, 1200, 1'000'000}) {
    const RankSum test = test_of(integers(1, rows), integers(rows + 1, 2 * rows));
    const double z2 = test.z * test.z;
    const double series = 1 - 1 / z2 + 3 / (z2 * z2) - 15 / (z2 * z2 * z2);
    const double log_p = std::log(series * std::sqrt(2 / std::numbers::pi / z2)) - z2 / 2;
    EXPECT_LT(test.z, 0);
    EXPECT_NEAR(test.log10_p / (log_p / std::numbers::ln10), 1, 1e-12) << rows;
  }
}

TEST(RankSum, HandlesHugeTies) {
  const RankSum equal = test_of({3, 3}, {3});
  EXPECT_EQ(Values({equal.auc, equal.z, equal.p, equal.log10_p}), Values({0.5, 0, 1, 0}));
  // One row apart from 1e11 equal ones is in either half by chance, so z is 1.
  const Values values{0, DBL_MAX};
  const Values counts{5e10 - 1, 1};
  const Values others{5e10};
  EXPECT_NEAR(rank_sum({values, counts, 5e10}, {Doubles(values).first(1), others, 5e10}).z, 1,
              1e-9);
}

TEST(Spearman, IsPearsonOfTheRanks) {
  for (const std::string& shape : shapes()) {
    const Values x = draw(shape, 300, 4);
    Values y = draw("rounded", 300, 5);
    for (std::size_t i = 0; i < 150; ++i) y[i] = x[i];
    const Values a = midranks(x);
    const Values b = midranks(y);
    double ab = 0;
    double aa = 0;
    double bb = 0;
    Spearman serial;
    for (std::size_t i = 0; i < 300; ++i) {
      ab += (a[i] - 150.5) * (b[i] - 150.5);
      aa += (a[i] - 150.5) * (a[i] - 150.5);
      bb += (b[i] - 150.5) * (b[i] - 150.5);
      serial.add(x[i], y[i]);
    }
    serial.add(NAN, 1);
    EXPECT_NEAR(serial.correlation().value_or(NAN), ab / std::sqrt(aa * bb), 1e-14) << shape;
    EXPECT_EQ(serial.correlation(), in_parts<Spearman>(300, [&](Spearman& part, std::size_t i) {
                                      part.add(x[i], y[i]);
                                    }).correlation());
  }
  EXPECT_FALSE(Spearman().correlation());
}

using Sequences = std::vector<std::string>;
constexpr std::string_view kStandard = "ACDEFGHIKLMNPQRSTVWY";

bool is_standard(char c) { return kStandard.find(c) != std::string_view::npos; }

std::map<char, double> column_of(const Sequences& rows, std::size_t j, const Values& weights) {
  std::map<char, double> column;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (is_standard(rows[k][j])) column[rows[k][j]] += weights[k];
  }
  return column;
}

double bits_in(const std::map<char, double>& column) {
  double total = 0;
  double bits = 0;
  for (const auto& [residue, count] : column) total += count;
  for (const auto& [residue, count] : column) bits -= count / total * std::log2(count / total);
  return bits;
}

TEST(Alignment, EqualsTheDefinitions) {
  constexpr std::size_t kColumns = 70;
  std::mt19937 random(6);
  Sequences rows(8000, std::string(kColumns + 1, '-'));  // the last column holds only gaps
  for (std::string& row : rows) {
    for (std::size_t j = 0; j < kColumns; ++j) {
      row[j] = "A-CXDEFGHBIKLMNPQRSTVWYZ"[random() % (1 + j % 24) * (random() % 3) / 2];
    }
  }
  const Values ones(rows.size(), 1);
  Values weights(rows.size(), 1e-6);
  double entropy = 0;
  double distinct = 0;
  for (std::size_t j = 0; j < kColumns; ++j) {
    auto column = column_of(rows, j, ones);
    entropy += bits_in(column) / kColumns;
    distinct += static_cast<double>(column.size()) / kColumns;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (!is_standard(rows[k][j])) continue;
      weights[k] += 1 / (column[rows[k][j]] * column.size() *
                         (std::ranges::count_if(rows[k], is_standard) + 30));
    }
  }
  double weighted = 0;
  for (std::size_t j = 0; j < kColumns; ++j) {
    weighted += std::exp2(bits_in(column_of(rows, j, weights))) / kColumns;
  }

  for (const Neff method : {Neff::distinct, Neff::weighted}) {
    Alignment serial;
    for (const std::string& row : rows) serial.add(row, method);
    EXPECT_NEAR(serial.entropy().value_or(0), entropy, 1e-12);
    EXPECT_NEAR(serial.neff().value_or(0), method == Neff::weighted ? weighted : distinct, 1e-11);
    const auto parallel = in_parts<Alignment>(
        rows.size(), [&](Alignment& part, std::size_t i) { part.add(rows[i], method); });
    EXPECT_EQ(parallel.entropy(), serial.entropy());
    EXPECT_EQ(parallel.neff(), serial.neff());
  }
}

TEST(Alignment, RefusesWhatIsNotAligned) {
  for (const char* second : {"ACDE", "AC", "", "A1D", "A D", "A\xC3\xA9"}) {
    Alignment alignment;
    alignment.add("ACD", Neff::distinct);
    EXPECT_THROW(alignment.add(second, Neff::distinct), Error) << second;
  }
  Alignment empty;
  empty.add("\r", Neff::weighted);
  EXPECT_FALSE(empty.neff());
}

TEST(ContactPrecision, EqualsASortWithSharedPlaces) {
  constexpr std::size_t kPairs = 9000;
  const Values distances = draw("uniform", kPairs, 7);
  for (const char* shape : {"normal", "rounded", "spike"}) {
    const Values scores = draw(shape, kPairs, 8);
    const auto is_hit = [&](std::size_t i) { return distances[i] < distances[1]; };
    std::map<double, std::pair<double, double>, std::greater<>> ties;
    for (std::size_t i = 0; i < kPairs; ++i) {
      if (i % 20 <= 4) continue;
      ties[scores[i]].first += is_hit(i) ? 1 : 0;
      ties[scores[i]].second += 1;
    }
    for (const int top : {1, 75, 2000, 100'000}) {
      double hits = 0;
      double taken = 0;
      for (const auto& [score, tie] : ties) {
        const double places = std::min(tie.second, top - taken);
        hits += places * tie.first / tie.second;
        taken += places;
      }
      const auto add = [&](ContactPrecision& part, std::size_t i) {
        part.add(scores[i], is_hit(i) ? 7.99 : 8, static_cast<int>(i % 20), top);
      };
      ContactPrecision serial;
      for (std::size_t i = 0; i < kPairs; ++i) add(serial, i);
      EXPECT_NEAR(serial.precision().value_or(-1), hits / taken, 1e-12) << shape << top;
      EXPECT_EQ(in_parts<ContactPrecision>(kPairs, add).precision(), serial.precision());
    }
  }
}

}  // namespace
}  // namespace pdr::test
