#include "core/density/uniform.hpp"

#include <algorithm>
#include <limits>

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

double Uniform::density_of(std::size_t i) const {
  return (scores_[i] + 1) / sample_.rows / bandwidth_;
}

double Uniform::rows_in_both(double a, double b) const {
  return std::max(0.0, rows_.before(count_below(sample_.values, upper_edge(std::min(a, b)))) -
                           rows_.before(count_below(sample_.values, lower_edge(std::max(a, b)))));
}

double Uniform::score_at(double x) { return rows_in_both(x, x); }

double Uniform::density_at(double x) { return score_at(x) / sample_.rows / bandwidth_; }

// A window between two values holds the rows that are in both of theirs.
std::size_t Uniform::first_doubtful_gap(std::size_t first, std::size_t last, double score) const {
  for (; first < last; poll_at(++first)) {
    const double shared = scores_[first] + 1 - (passed_[first + 1] - passed_[first]);
    if (shared < score + 1) break;
  }
  return first;
}

// And it holds none that lies beyond them.
double Uniform::ceiling_before(std::size_t i) const {
  if (i == 0 || i == scores_.size()) return scores_[i == 0 ? 0 : i - 1] + 1;
  return scores_[i] + 1 + passed_[i] - passed_[i - 1];
}

}  // namespace pdr
