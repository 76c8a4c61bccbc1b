#pragma once

#include <cmath>
#include <cstddef>

#include "core/base/memory.hpp"
#include "core/tally/repeat_table.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// How many new rows to gather before merging them into these.
std::size_t batch_size_for(std::size_t distinct, double rows);

// Builds a tally from rows that come one at a time, in memory that follows the number of
// distinct values. NaN and the infinities are counted as invalid.
class Accumulator {
 public:
  // Whether the next add(x) is sure neither to allocate nor to throw.
  [[nodiscard]] bool has_room() const { return pending_.size() < pending_.capacity(); }

  void add(double x) {
    if (!has_room()) make_room();
    if (std::isfinite(x)) {
      pending_.push_back(x + 0.0);  // -0.0 becomes 0.0
    } else {
      ++tally_.invalid;
    }
  }

  void add(double x, double count);
  void add(Tally part);

  // Everything so far. More may be added afterwards.
  const Tally& tally();
  Tally take();

 private:
  void make_room();
  void settle_weighted();
  void merge(Tally part);
  [[nodiscard]] std::size_t batch_size() const {
    return batch_size_for(tally_.values.size(), tally_.rows);
  }

  Tally tally_;
  RepeatTable repeats_;
  Vector<double> pending_;
  Vector<double> weighted_values_;
  Vector<double> weighted_counts_;
};

// The same for rows that are all at hand, which lets it sort them in one go.
Tally tally_of_rows(Doubles rows);

}  // namespace pdr
