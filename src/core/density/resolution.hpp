// How fine a structure a sample can show.
#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

// The step to which the values were rounded, such as 1, 0.5, 60 or 2.54. It allows for an offset
// and for values off the grid, and on heaped data it is the distance between the heaps. It takes
// three evenly spaced values to show a step, so without them it is the last decimal place in use.
double rounding_step(const Sample& sample);

// Whether a gap is one such step. Its ends may have been rounded again, as thirds are in decimals.
inline bool is_one_step(double gap, double step) { return gap <= 1.5 * step; }

// The median distance between the commonest values, however uneven, or 0 where few rows repeat a
// value. Below half of it, a bandwidth selector sees only the ties.
double tie_spacing(const Sample& sample);

// The width of the tightest run of values that is long enough to sway a bandwidth selector. The
// values must not all be equal.
double tightest_cluster(const Sample& sample);

}  // namespace pdr
