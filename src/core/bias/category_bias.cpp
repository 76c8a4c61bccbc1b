#include "core/bias/category_bias.hpp"

#include <algorithm>
#include <cmath>

#include "core/bias/tails.hpp"

namespace pdr {
namespace {

// A taxonomy has many rare categories, where the statistic does not follow the chi-squared law. So
// that law is moved and scaled to the exact mean and variance that shuffling the sides would give
// (Haldane 1940, in Dawson's form). `inverses` is the sum of 1 / rows over the categories.
double log_p_of(double statistic, double ours, double theirs, double categories, double inverses) {
  const double n = ours + theirs;
  if (n < 4 || categories == 1 || categories == n) return 0;
  const double mean = (categories - 1) * n / (n - 1);
  const double by_side = (ours - theirs) * (ours - theirs) / (ours * theirs * (n - 2));
  const double by_category = (n * inverses - categories * categories) / (n - 2);
  const double variance = 2 * n / (n - 3) * ((n - 2) / (n - 1) - by_side) *
                              ((categories - 1) * (n - categories) / (n - 1) - by_category) +
                          n * n / (n - 1) * by_side * by_category;
  if (variance < 1e-9) return 0;  // every shuffle gives the same statistic
  const double freedom = categories - 1;
  return log_chi_squared_tail(freedom + (statistic - mean) * std::sqrt(2 * freedom / variance),
                              freedom);
}

}  // namespace

Index CategoryBias::number_of(std::string_view category) {
  const Index number = names_.add(category);
  for (auto& counts : counts_) counts.resize(names_.size(), 0.0);
  return number;
}

void CategoryBias::keep(Index category, double x, int side) {
  check_room_for_another(xs_);
  xs_[side].push_back(x + 0.0);
  categories_[side].push_back(category);
}

void CategoryBias::add(std::string_view category, double x, bool in_sample) {
  const Index number = number_of(category);
  const int side = in_sample ? 1 : 0;
  ++counts_[side][number];
  if (std::isfinite(x)) keep(number, x, side);
}

CategoryBias::Test CategoryBias::test() const {
  double theirs = 0;
  double ours = 0;
  for (std::size_t k = 0; k < names_.size(); poll_at(k++)) {
    theirs += counts_[0][k];
    ours += counts_[1][k];
  }
  if (ours == 0 || theirs == 0) return {ours, theirs, NAN, NAN};
  const double n = ours + theirs;
  ExactSum distance;
  ExactSum phi_squared;  // the statistic over n
  ExactSum inverses;
  for (std::size_t k = 0; k < names_.size(); poll_at(k++)) {
    const double gap = counts_[1][k] / ours - counts_[0][k] / theirs;
    const double rows = counts_[0][k] + counts_[1][k];
    distance.add(std::abs(gap) / 2);
    phi_squared.add(gap * gap * ours * theirs / (n * rows));
    inverses.add(1 / rows);
  }
  return {ours, theirs, std::min(distance.value(), 1.0),
          log_p_of(n * phi_squared.value(), ours, theirs, static_cast<double>(names_.size()),
                   inverses.value())};
}

std::optional<double> CategoryBias::correlation_ratio(Scores scores) const {
  const Sides x = centred(xs_, scores);
  ExactSum total;
  ExactSum residual;
  double total_freedom = 0;
  double residual_freedom = 0;
  for (const int side : {0, 1}) {
    const Vector<Index>& category = categories_[side];
    Vector<ExactSum> sums(names_.size());
    Vector<double> rows(names_.size(), 0.0);
    for (std::size_t i = 0; i < category.size(); poll_at(i++)) {
      sums[category[i]].add(x[side][i]);
      total_freedom += i > 0 ? 1 : 0;
      residual_freedom += rows[category[i]]++ > 0 ? 1 : 0;
    }
    for (std::size_t i = 0; i < category.size(); poll_at(i++)) {
      const double apart = x[side][i] - sums[category[i]].value() / rows[category[i]];
      total.add(x[side][i] * x[side][i] / 4);
      residual.add(apart * apart / 4);
    }
  }
  if (total.value() == 0 || residual_freedom == 0) return std::nullopt;
  const double unexplained = residual.value() / residual_freedom / (total.value() / total_freedom);
  return std::sqrt(std::max(0.0, 1 - unexplained));
}

void CategoryBias::write(ByteWriter& writer) const {
  writer.put_number(names_.size());
  for (Index k = 0; k < names_.size(); poll_at(k++)) writer.put_text(names_[k]);
  for (const int side : {0, 1}) {
    writer.put_array(counts_[side]);
    writer.put_array(xs_[side]);
    writer.put_array(categories_[side]);
  }
}

void CategoryBias::merge(ByteReader& reader) {
  Vector<Index> numbers(reader.number());  // here, of the other state's categories
  for (std::size_t k = 0; k < numbers.size(); poll_at(k++)) numbers[k] = number_of(reader.text());
  for (const int side : {0, 1}) {
    const auto counts = reader.array<double>();
    const auto xs = reader.array<double>();
    const auto categories = reader.array<Index>();
    for (std::size_t k = 0; k < counts.size(); poll_at(k++)) counts_[side][numbers[k]] += counts[k];
    for (std::size_t i = 0; i < xs.size(); poll_at(i++)) keep(numbers[categories[i]], xs[i], side);
  }
}

}  // namespace pdr
