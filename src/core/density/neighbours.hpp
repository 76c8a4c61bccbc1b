#pragma once

#include "core/tally/row_counts.hpp"

namespace pdr {

// The k-th smallest distance to a sample's rows, for k from 1 to their number. The k nearest rows
// are consecutive, so it is a search for the run of k rows that is best centred.
class Neighbours {
 public:
  // The sample must outlive this object, and its range must not overflow.
  explicit Neighbours(const Sample& sample) : sample_(sample), rows_(sample) {}

  [[nodiscard]] double distance_from(double x, double k) const;
  [[nodiscard]] Vector<double> distances_from_values(double k) const;

  // The distance to the nearest value that is not x. There must be one.
  [[nodiscard]] double gap_from(double x) const;

 private:
  [[nodiscard]] std::size_t count_runs(double k) const;

  Sample sample_;
  RowCounts rows_;
};

}  // namespace pdr
