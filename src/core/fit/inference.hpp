// The sampling error of a density. Every function here needs a fit that is not empty, takes an
// invalid value's density to be 0, and gives NaN where the densities themselves overflow.
#pragma once

#include "core/fit/fit.hpp"

namespace pdr {

// A fit's rows on the axis of its estimate, gathered into bins much narrower than a kernel, so that
// a standard error does not take a step for each row. A bin of one value is exact.
struct BinnedRows {
  explicit BinnedRows(Fit& fit);

  Vector<double> positions;  // the mean of each bin, ascending
  Vector<double> counts;
  Vector<double> bandwidths;  // of each bin's own kernel, for the variable estimators only
};

double density_stderr(Fit& fit, const BinnedRows& bins, double x);

// The two-sided p-value that the estimates at a and b have the same expectation.
double density_test(Fit& fit, const BinnedRows& bins, double a, double b);

}  // namespace pdr
