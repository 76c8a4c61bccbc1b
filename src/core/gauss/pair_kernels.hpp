// The inner loops of the bandwidth selectors: sums over pairs of sorted, weighted values that are
// u bandwidths apart. Pairs further apart than `reach` bandwidths may be left out.
#pragma once

#include <array>

#include "core/base/memory.hpp"

namespace pdr::gauss {

// Entry k sums u^(2k) times a kernel over all ordered pairs, each value with itself included.
struct PairPowers {
  std::array<double, 4> narrow;  // exp(-u^2 / 2)
  std::array<double, 4> wide;    // exp(-u^2 / 4)
};

PairPowers pair_powers(Doubles x, Doubles w, double h, double reach);

// The sum over the rows of the mean u^2 to the other rows, each weighted by exp(-u^2 / 2). The
// reach counts from a row's nearest neighbour, so a remote row loses nothing to underflow.
double sum_of_mean_squares(Doubles x, Doubles w, double h, double reach);

}  // namespace pdr::gauss
