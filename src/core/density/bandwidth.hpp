#pragma once

#include "core/density/options.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// The bandwidth for a non-empty sample that is already on the options' scale. It is finite, and 0
// only for discrete ranking, and where all values are equal and the options fix none.
double choose_bandwidth(const Sample& sample, const Options& options);

// Silverman's rule as Shao et al. 2018 use it, 0.79 IQR n^(-1/5), for a sample whose values are not
// all equal. Where the quartiles span an empty gap, the IQR is that within the modes.
double iqr_bandwidth(const Sample& sample);

// The same rule, with the IQR of the whole sample whatever its modes.
double one_mode_bandwidth(const Sample& sample);

}  // namespace pdr
