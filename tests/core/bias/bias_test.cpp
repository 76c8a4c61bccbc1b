// The rank tests, alignments and contacts, each beside its definition written out.
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cfloat>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "core/base/error.hpp"
#include "core/bias/alignment.hpp"
#include "core/bias/category_bias.hpp"
#include "core/bias/contacts.hpp"
#include "core/bias/correlation.hpp"
#include "core/bias/ranksum.hpp"
#include "core/bias/tails.hpp"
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
    EXPECT_NEAR(std::exp(test.log_p) / std::erfc(std::abs(z) / std::numbers::sqrt2), 1, 1e-10)
        << shape;
  }
}

TEST(RankSum, KeepsTheLogarithmWherePUnderflows) {
  for (const int rows : {800, 900, 915, 920, 990, 1200, 1'000'000}) {
    const RankSum test = test_of(integers(1, rows), integers(rows + 1, 2 * rows));
    const double z2 = test.z * test.z;
    const double series = 1 - 1 / z2 + 3 / (z2 * z2) - 15 / (z2 * z2 * z2);
    const double log_p = std::log(series * std::sqrt(2 / std::numbers::pi / z2)) - z2 / 2;
    EXPECT_LT(test.z, 0);
    EXPECT_NEAR(test.log_p / log_p, 1, 1e-12) << rows;
  }
}

TEST(RankSum, HandlesHugeTies) {
  const RankSum equal = test_of({3, 3}, {3});
  EXPECT_EQ(Values({equal.auc, equal.ks, equal.z, equal.log_p}), Values({0.5, 0, 0, 0}));
  // One row apart from 1e11 equal ones is in either half by chance, so z is 1.
  const Values values{0, DBL_MAX};
  const Values counts{5e10 - 1, 1};
  const Values others{5e10};
  EXPECT_NEAR(rank_sum({values, counts, 5e10}, {Doubles(values).first(1), others, 5e10}).z, 1,
              1e-9);
}

double mean_of(const Values& rows) {
  return std::accumulate(rows.begin(), rows.end(), 0.0) / rows.size();
}

// The sum of the products of two columns' distances from their means.
double products(const Values& a, const Values& b) {
  const double mean_a = mean_of(a);
  const double mean_b = mean_of(b);
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - mean_a) * (b[i] - mean_b);
  return sum;
}

// For each row, the share of the other side that is below it, ties counting half.
Values placements(const Values& rows, const Values& other) {
  Values shares;
  for (const double x : rows) {
    const auto below = std::ranges::count_if(other, [=](double y) { return y < x; });
    shares.push_back((below + std::ranges::count(other, x) / 2.0) / other.size());
  }
  return shares;
}

TEST(Tails, EqualBoosts) {
  namespace bm = boost::math;
  for (const long double freedom : {1.0, 1.5, 2.0, 19.3, 400.0, 1e6, 1e9}) {
    for (const double x : {0.01, 0.3, 0.999, 1.0, 2.0, 7.0, 60.0}) {
      const double t = std::log(2 * cdf(complement(bm::students_t_distribution(freedom), x)));
      EXPECT_NEAR(log_student_tails(-x, freedom) / t, 1, 1e-10) << freedom << ' ' << x;
      for (const double at :
           {freedom + x * std::sqrt(2 * freedom), freedom - x * std::sqrt(freedom) / 2}) {
        if (at <= 0) continue;
        const double chi = std::log(cdf(complement(bm::chi_squared_distribution(freedom), at)));
        EXPECT_NEAR(log_chi_squared_tail(at, freedom), chi, 1e-11 + freedom * 1e-15)
            << freedom << ' ' << at;
      }
    }
  }
  EXPECT_NEAR(log_student_tails(1e-9, 1), -2e-9 / std::numbers::pi, 1e-18);  // Cauchy's law
  EXPECT_NEAR(log_chi_squared_tail(1e6, 2), -5e5, 1e-6);
}

TEST(RankSum, GivesTheDistanceAndBrunnerMunzelOfTheirDefinitions) {
  for (const std::string& shape : shapes()) {
    const Values sample = draw(shape, 60, 1) + draw("rounded", 20, 4);
    const Values other = draw(shape, 200, 2) + draw("rounded", 80, 3);
    double distance = 0;
    for (const double x : sample + other) {
      const auto up_to = [=](double y) { return y <= x; };
      distance = std::max(distance, std::abs(std::ranges::count_if(sample, up_to) / 80.0 -
                                             std::ranges::count_if(other, up_to) / 280.0));
    }
    const Values ours = placements(sample, other);
    const Values theirs = placements(other, sample);
    const double a = products(ours, ours) / (80 * 79);
    const double b = products(theirs, theirs) / (280 * 279);
    const double t = (mean_of(ours) - 0.5) / std::sqrt(a + b);
    const boost::math::students_t law((a + b) * (a + b) / (a * a / 79 + b * b / 279));
    const RankSum test = test_of(sample, other);
    EXPECT_NEAR(test.ks, distance, 1e-15) << shape;
    EXPECT_NEAR(test.bm_t, t, 1e-11) << shape;
    EXPECT_NEAR(test.bm_log_p, std::log(2 * cdf(complement(law, std::abs(t)))), 1e-10) << shape;
  }
}

TEST(RankSum, BrunnerMunzelAnswersWhereItHasNoVariance) {
  const RankSum apart = test_of(integers(11, 16), integers(1, 10));
  EXPECT_EQ(apart.bm_t, HUGE_VAL);
  EXPECT_NEAR(std::exp(apart.bm_log_p), 1 / 32.0, 1e-15);
  const RankSum equal = test_of({3, 3}, {3, 3});
  EXPECT_EQ(Values({equal.bm_t, equal.bm_log_p}), Values({0, 0}));
  EXPECT_TRUE(std::isnan(test_of({1}, {2, 3}).bm_log_p));
}

TEST(RankSum, BrunnerMunzelKeepsItsSizeUnderUnequalSpreads) {
  constexpr int kTrials = 10'000;
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  for (const double step : {0.0, 1.0}) {
    for (const double spread : {3.0, 1.0, 1 / 3.0}) {
      const auto rows = [&](std::size_t count, double sd) {
        Values values(count);
        for (double& x : values)
          x = step > 0 ? std::round(2 * sd * normal(random)) : sd * normal(random);
        return values;
      };
      double wilcoxon = 0;
      double brunner_munzel = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        const Values few = rows(20, spread);
        const RankSum test = test_of(few, rows(200, 1));
        wilcoxon += test.log_p < std::log(0.05) ? 1 : 0;
        brunner_munzel += test.bm_log_p < std::log(0.05) ? 1 : 0;
      }
      EXPECT_NEAR(brunner_munzel / kTrials, 0.05, 0.007) << step << ' ' << spread;
      EXPECT_EQ(std::abs(wilcoxon / kTrials - 0.05) > 0.04, spread != 1) << step << ' ' << spread;
    }
  }
}

// The scores of one side's rows, where the first `split` rows are the sample.
Values scores_of(const Values& rows, std::size_t split, bool in_sample, Scores scores) {
  Values side = in_sample ? Values(rows.begin(), rows.begin() + split)
                          : Values(rows.begin() + split, rows.end());
  if (scores == Scores::values) return side;
  side = midranks(side);
  for (double& rank : side) rank /= side.size();
  return side;
}

TEST(Correlation, IsPearsonOfTheScoresWithinEachSide) {
  for (const std::string& shape : shapes()) {
    const Values x = draw(shape, 300, 4);
    Values y = draw("rounded", 300, 5);
    for (std::size_t i = 0; i < 150; ++i) y[i] = x[i];
    for (const std::size_t split : {0, 70}) {
      const auto add = [&](Correlation& part, std::size_t i) { part.add(x[i], y[i], i < split); };
      Correlation serial;
      for (std::size_t i = 0; i < 300; ++i) add(serial, i);
      serial.add(NAN, 1, true);
      for (const Scores scores : {Scores::ranks, Scores::values}) {
        const auto pooled = [&](const Values& a, const Values& b) {
          return products(scores_of(a, split, true, scores), scores_of(b, split, true, scores)) +
                 products(scores_of(a, split, false, scores), scores_of(b, split, false, scores));
        };
        EXPECT_NEAR(serial.of(scores).value_or(NAN),
                    pooled(x, y) / std::sqrt(pooled(x, x) * pooled(y, y)), 1e-14)
            << shape;
        EXPECT_EQ(serial.of(scores), in_parts<Correlation>(300, add).of(scores));
      }
    }
  }
  EXPECT_FALSE(Correlation().of(Scores::ranks));
}

TEST(Correlation, HasNoUnitOrOrigin) {
  for (const auto& [unit, origin] : {std::pair(1.0, 4e15), {5e-324, 0}, {1.7e308, 0}}) {
    Correlation pairs;
    for (const auto& [x, y] : {std::pair(-1, 0), {0, 2}, {1, 1}})
      pairs.add(origin + unit * x, y, false);
    EXPECT_NEAR(pairs.of(Scores::values).value_or(NAN), 0.5, 1e-15) << unit;
  }
}

TEST(CategoryBias, EqualsTheDefinitions) {
  constexpr std::size_t kRows = 400;
  constexpr std::size_t kSplit = 100;
  Values x = draw("lognormal", kRows, 1);
  const auto category = [](std::size_t i) { return i < kSplit ? i % 2 : i % 3; };
  for (std::size_t i = 0; i < kRows; ++i) x[i] += category(i);
  const auto add = [&](CategoryBias& part, std::size_t i) {
    part.add(std::to_string(category(i)), x[i], i < kSplit);
  };
  CategoryBias serial;
  for (std::size_t i = 0; i < kRows; ++i) add(serial, i);
  const auto parallel = in_parts<CategoryBias>(kRows, add);
  EXPECT_NEAR(serial.test().distance, 1 / 3.0, 1e-15);
  // The statistic is 400 / 9 on two degrees of freedom, up to terms in 1 / n.
  EXPECT_NEAR(serial.test().log_p / (-200 / 9.0), 1, 0.01);
  EXPECT_EQ(serial.test().log_p, parallel.test().log_p);
  for (const Scores scores : {Scores::ranks, Scores::values}) {
    double total = 0;
    double residual = 0;
    for (const bool in_sample : {true, false}) {
      const Values side = scores_of(x, kSplit, in_sample, scores);
      total += products(side, side) / (kRows - 2);
      std::map<std::size_t, Values> cells;
      for (std::size_t i = 0; i < side.size(); ++i)
        cells[category(in_sample ? i : i + kSplit)].push_back(side[i]);
      for (const auto& [name, cell] : cells) residual += products(cell, cell) / (kRows - 5);
    }
    EXPECT_NEAR(serial.correlation_ratio(scores).value_or(NAN), std::sqrt(1 - residual / total),
                1e-13);
    EXPECT_EQ(serial.correlation_ratio(scores), parallel.correlation_ratio(scores));
  }
}

TEST(CategoryBias, KeepsItsSizeWithRareCategories) {
  constexpr int kTrials = 2000;
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> uniform;
  for (const double categories : {4, 30, 1000, 100'000}) {
    for (const int in_sample : {20, 110}) {
      double rejected = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        CategoryBias bias;
        for (int i = 0; i < 220; ++i) {  // by Zipf's law
          bias.add(std::to_string(static_cast<int>(std::pow(categories, uniform(random)))), NAN,
                   i < in_sample);
        }
        rejected += bias.test().log_p < std::log(0.05) ? 1 : 0;
      }
      EXPECT_NEAR(rejected / kTrials, 0.05, 0.018) << categories << ' ' << in_sample;
    }
  }
}

using Sequences = std::vector<std::string>;
constexpr std::string_view kStandard = "ACDEFGHIKLMNOPQRSTUVWY";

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
      row[j] = "A-CXDUEFGHBIOKLMNPQRSTVWYZ"[random() % (1 + j % 26) * (random() % 3) / 2];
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
