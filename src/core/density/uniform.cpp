#include "core/density/uniform.hpp"

#include <algorithm>
#include <limits>

#include "core/base/math.hpp"
#include "core/density/copies.hpp"

namespace pdr {

Uniform::Uniform(const Sample& sample, double bandwidth)
    : sample_(sample),
      bandwidth_(bandwidth),
      rows_(sample),
      passed_(sample.size()),
      scores_(sample.size()) {
  const Doubles x = sample.values;
  for (std::size_t i = 0, first = 0, end = 0; i < x.size(); poll_at(++i)) {
    const double low = lower_edge(x[i]);
    const double high = upper_edge(x[i]);
    while (x[first] < low) ++first;
    while (end < x.size() && x[end] < high) ++end;
    passed_[i] = rows_.before(first);
    scores_[i] = rows_.before(end) - passed_[i] - 1;
    if (end - first == 1 && (sample.counts[i] == 1 || are_few(sample.counts[i], sample.rows))) {
      scores_[i] = lone_score(i, i + 1, x[i], sample.counts[i]);
    }
  }
}

// In binary, 0.1 + 0.2 is above 0.3. An edge moves down by more than such an error, so that with
// rounded values and a round bandwidth each window holds what it does in decimals.
double Uniform::as_decimal(double edge) const {
  constexpr double kError = 4 * std::numeric_limits<double>::epsilon();
  return edge - std::min(kError * (std::abs(edge) + bandwidth_), bandwidth_ / 1024);
}

double Uniform::lower_edge(double x) const { return as_decimal(x - bandwidth_ / 2); }

// A window holds its own centre, however narrow it is.
double Uniform::upper_edge(double x) const {
  const double edge = as_decimal(x + bandwidth_ / 2);
  return edge > x ? edge : std::nextafter(x, HUGE_VAL);
}

double Uniform::rows_in_both(double a, double b) const {
  return std::max(0.0, rows_.before(count_below(sample_.values, upper_edge(std::min(a, b)))) -
                           rows_.before(count_below(sample_.values, lower_edge(std::max(a, b)))));
}

double Uniform::rows_near_value(std::size_t i) const {
  return scores_[i] < 0 ? sample_.counts[i] : scores_[i] + 1;
}

// The logarithm of the rows for each unit of distance, shifted to be negative.
double Uniform::lone_score(std::size_t below, std::size_t above, double x, double rows) const {
  const double half_gap = half_gap_around(sample_.values, x, below, above);
  return std::min(math::log(rows) + math::log(bandwidth_) - math::log(half_gap) - 4, -1.0);
}

double Uniform::density_of(std::size_t i) const {
  return rows_near_value(i) / sample_.rows / bandwidth_;
}

double Uniform::density_for(double score) const {
  return (std::max(score, 0.0) + 1) / sample_.rows / bandwidth_;
}

double Uniform::score_at(double x) {
  if (const double rows = rows_in_both(x, x); rows > 0) return rows;
  const std::size_t below = count_below(sample_.values, x);
  return lone_score(below, below, x, 1);
}

double Uniform::density_at(double x) { return rows_in_both(x, x) / sample_.rows / bandwidth_; }

// A window between two values holds the rows that are in both of theirs.
std::size_t Uniform::first_doubtful_gap(std::size_t first, std::size_t last, double score) const {
  for (; first < last; poll_at(++first)) {
    const double shared = rows_near_value(first) - (passed_[first + 1] - passed_[first]);
    if (shared < std::max(score, 0.0) + 1) break;
  }
  return first;
}

// A window between two values holds no row that is in neither of theirs.
double Uniform::ceiling_before(std::size_t i) const {
  if (i == 0 || i == scores_.size()) return rows_near_value(i == 0 ? 0 : i - 1);
  return rows_near_value(i) + passed_[i] - passed_[i - 1];
}

}  // namespace pdr
