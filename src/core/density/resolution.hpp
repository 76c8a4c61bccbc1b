// How fine a structure a sample can show. Both figures come from distances between values and not
// from their digits, so they follow a change of unit and hold on the log scale.
#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

// The usual distance between the commonest values, or 0 where few rows repeat a value.
double rounding_step(const Sample& sample);

// The width of the tightest run of values that is long enough to sway a bandwidth selector. The
// values must not all be equal.
double tightest_cluster(const Sample& sample);

}  // namespace pdr
