// Answers that are stretches of the value axis. Each needs a fit that is not empty.
#pragma once

#include <cstddef>
#include <optional>

#include "core/base/memory.hpp"
#include "core/fit/fit.hpp"
#include "core/tally/search.hpp"

namespace pdr {

// Closed ranges, ascending and apart.
struct Ranges {
  Vector<double> lows;
  Vector<double> highs;
  double widest_low = 1;  // most values are in the widest range, which spares them the search
  double widest_high = 0;

  [[nodiscard]] std::size_t size() const { return lows.size(); }

  void add(double low, double high) {
    if (high - low >= widest_high - widest_low) {
      widest_low = low;
      widest_high = high;
    }
    lows.push_back(low);
    highs.push_back(high);
  }

  [[nodiscard]] bool contains(double x) const {
    if (x >= widest_low && x <= widest_high) return true;
    const std::size_t i = count_below(highs, x);
    return i < size() && x >= lows[i];
  }
};

// The smallest ranges of at most so many pieces that hold these: the narrowest gaps are closed.
Ranges in_few_pieces(Ranges ranges, std::size_t most_pieces);

// The runs of values that score at least `threshold`. Within a run from `first` to `last`,
// end_of_range(first, last) says where the range that starts at `first` ends.
template <class EndOfRange>
Ranges runs_from(Fit& fit, double threshold, EndOfRange end_of_range) {
  const Doubles scores = fit.estimator().scores();
  const Doubles values = fit.sample().values;
  Ranges ranges;
  for (std::size_t first = 0; first < scores.size(); ++first) {
    poll_at(first);
    if (scores[first] < threshold) continue;
    std::size_t last = first;
    while (last + 1 < scores.size() && scores[last + 1] >= threshold) poll_at(++last);
    while (first <= last) {
      const std::size_t end = end_of_range(first, last);
      ranges.add(values[first], values[end]);
      first = end + 1;
    }
  }
  return ranges;
}

// The values that rank no lower than this tie. A range ends at a value that ranks lower, or where
// the density dips below the tie's between two values, unless the next is one rounding step on.
Ranges ranges_down_to(Fit& fit, const Tie& tie);

Ranges most_probable_range(Fit& fit, double fraction);

// Each run of fitted values that are not flagged at this level.
Ranges unflagged_runs(Fit& fit, double level);

// The flagged values nearest the bulk: the highest below the first quartile, and the lowest above
// the third.
struct Bounds {
  std::optional<double> low;
  std::optional<double> high;
};

Bounds outlier_bounds(Fit& fit, double level);

}  // namespace pdr
