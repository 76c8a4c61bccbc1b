#pragma once

#include <cstddef>

#include "core/fit/ranges.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {

// A column at a glance, in the data's units. Of an empty fit it has only the counts.
struct Summary {
  explicit Summary(Fit& fit);

  double rows;
  double invalid;
  std::size_t distinct;
  double bandwidth = 0;
  double min = 0;
  double max = 0;
  Moments moments{};
  double q1 = 0;
  double median = 0;
  double q3 = 0;
  double mode = 0;
  Ranges mpr50;
  Ranges mpr95;
  Bounds at_5_percent;
  Bounds at_1_percent;
};

struct Cluster {
  double low;
  double high;
  double rows;
  double peak;  // its densest value
};

// The runs of values that are not flagged at this level. As in a Most Probable Range, a run also
// ends where the density sinks between two neighbours.
Vector<Cluster> clusters_of(Fit& fit, double level);

}  // namespace pdr
