#pragma once

#include "core/base/memory.hpp"
#include "core/fit/fit.hpp"

namespace pdr {

constexpr int kMostCurvePoints = 1'000'000;

// Ascending values at which to draw the density: at most `points`, from three bandwidths below
// the data to three above, within the limits. Even steps would miss the bulk of a long-tailed
// column, so they crowd where the rows are and hurry over empty stretches.
Vector<double> curve_points(const Fit& fit, int points);

}  // namespace pdr
