// Finds empty gaps between a sample's modes, which would otherwise pass for spread.
//
// The sample is cut at the widest step between its quantiles that lies between the quartiles, and
// each side is cut again in the same way. A cut counts where its gap is several times as wide as
// the spread on either side. The spread then moves by degrees from the interquartile range to that
// of the sides, so that a small change in the data is never a large one in the bandwidth.
#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

struct Modes {
  // The width of the widest gap, over the widest that one mode could have by chance.
  double separation = 0;
  // With a separation above 1, the geometric mean of the modes' interquartile ranges. A mode of one
  // value takes no part.
  double spread = 0;

  // `whole` up to a separation of 1, `within` from 3 on, and in between a mean of the two.
  [[nodiscard]] double blend(double whole, double within) const;
};

// Of a sample that is not empty. It reads at most 257 quantiles, which tell some 30 modes apart.
Modes modes_of(const Sample& sample);

}  // namespace pdr
