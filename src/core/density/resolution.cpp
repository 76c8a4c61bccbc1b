#include "core/density/resolution.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace

double rounding_step(const Sample& sample) {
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
