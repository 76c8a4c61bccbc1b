// The sampling error of a density. Both need a fit that is not empty, and take an invalid value's
// density to be 0. They give NaN where the densities themselves overflow.
#pragma once

#include "core/fit/fit.hpp"

namespace pdr {

double density_stderr(Fit& fit, double x);

// The two-sided p-value that the estimates at a and b have the same expectation.
double density_test(Fit& fit, double a, double b);

}  // namespace pdr
