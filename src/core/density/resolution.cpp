#include "core/density/resolution.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/decimal.hpp"
#include "core/tally/sort.hpp"

namespace pdr {
namespace {

// The count that a value needs to be among the commonest, which hold a third of the rows. The very
// commonest is left out of that share, since it may be a placeholder or a limit.
double common_count(const Sample& sample) {
  Vector<double> counts;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (sample.counts[i] > 1) counts.push_back(sample.counts[i]);
    poll_at(i);
  }
  if (counts.size() < 2) return HUGE_VAL;
  sort_values(counts);
  double missing = (sample.rows - counts.back()) / 3;
  for (std::size_t i = counts.size() - 1; i-- > 0; poll_at(i)) {
    missing -= counts[i];
    if (missing <= 0) return counts[i];
  }
  return HUGE_VAL;
}

// The values that have at least so many rows, as candidates for the points of a grid.
class Heaps {
 public:
  Heaps(const Sample& sample, double fewest_rows) : sample_(sample) {
    for (std::size_t i = 0; i < sample.size(); poll_at(++i)) {
      if (sample.counts[i] < fewest_rows) continue;
      places_.push_back(static_cast<Index>(i));
      rows_ += sample.counts[i];
      smallest_ = std::min(smallest_, sample.counts[i]);
    }
  }

  [[nodiscard]] bool are_enough() const { return places_.size() >= 3 && 4 * rows_ >= sample_.rows; }
  [[nodiscard]] double smallest() const { return smallest_; }

  // The distance between most neighbouring heaps, or 0 if they are not on a grid.
  [[nodiscard]] double step() const {
    const double step = commonest_gap();
    std::size_t regular = 0;
    double between = 0;  // rows inside the regular gaps
    double midway = 0;   // and in the middle halves of those gaps
    for (std::size_t k = 1; k < places_.size(); poll_at(++k)) {
      if (!are_alike(gap_before(k), step)) continue;
      const Index low = places_[k - 1];
      const Index high = places_[k];
      double tallest = 0;
      for (Index i = low + 1; i < high; poll_at(++i)) {
        tallest = std::max(tallest, sample_.counts[i]);
        between += sample_.counts[i];
        const double along = (sample_.values[i] - sample_.values[low]) / step;
        if (along >= 0.25 && along <= 0.75) midway += sample_.counts[i];
      }
      // Heaps stand above the values between them by more than chance.
      const double lower = std::min(sample_.counts[low], sample_.counts[high]);
      if (tallest == 0 || tallest < lower - 3 * std::sqrt(lower)) ++regular;
    }
    // Evenly spaced modes are no grid. Their other rows are many, and crowd round the peaks.
    const bool are_peaks = 20 * between > rows_ && 4 * midway < between;
    return 2 * regular >= places_.size() && !are_peaks ? step : 0;
  }

 private:
  static bool are_alike(double gap, double step) { return std::abs(gap - step) < step / 16; }

  [[nodiscard]] double gap_before(std::size_t k) const {
    return sample_.values[places_[k]] - sample_.values[places_[k - 1]];
  }

  // If most gaps are alike, Boyer and Moore's majority vote ends on one of them.
  [[nodiscard]] double commonest_gap() const {
    double candidate = 0;
    std::ptrdiff_t lead = 0;
    for (std::size_t k = 1; k < places_.size(); poll_at(++k)) {
      if (lead == 0) candidate = gap_before(k);
      lead += lead == 0 || are_alike(gap_before(k), candidate) ? 1 : -1;
    }
    return candidate;
  }

  Sample sample_;
  Vector<Index> places_;
  double rows_ = 0;
  double smallest_ = HUGE_VAL;  // count
};

}  // namespace

// Looks for a grid among all the values, then among ever commoner ones, and keeps the coarsest.
double rounding_step(const Sample& sample) {
  double step = 1 / power_of_ten(decimal_places(sample.values));
  if (sample.rows == static_cast<double>(sample.size())) return step;
  for (Heaps heaps(sample, 1); heaps.are_enough(); heaps = {sample, 1.25 * heaps.smallest()}) {
    step = std::max(step, heaps.step());
  }
  return step;
}

double tie_spacing(const Sample& sample) {
  if (sample.rows == static_cast<double>(sample.size())) return 0;
  const double common = common_count(sample);
  Vector<double> gaps;
  const double* previous = nullptr;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    poll_at(i);
    if (sample.counts[i] < common) continue;
    if (previous != nullptr) gaps.push_back(sample.values[i] - *previous);
    previous = &sample.values[i];
  }
  if (gaps.empty()) return 0;
  sort_values(gaps);
  return gaps[(gaps.size() - 1) / 2];
}

// The pairs within a cluster of m rows weigh m^2 against the n of the rows' own kernels.
double tightest_cluster(const Sample& sample) {
  const Doubles x = sample.values;
  const std::size_t run =
      std::max<std::size_t>(2, static_cast<std::size_t>(std::sqrt(x.size()) / 2));
  double tightest = x.back() - x.front();
  for (std::size_t i = run; i < x.size(); ++i) {
    const double width = x[i] - x[i - run];
    if (width > 0 && width < tightest) tightest = width;
    poll_at(i);
  }
  return tightest;
}

}  // namespace pdr
