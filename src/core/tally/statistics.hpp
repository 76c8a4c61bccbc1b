// Classical summaries of a non-empty sample. None overflows on finite values.
#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

// As SQL's percentile_cont.
double quantile(const Sample& sample, double p);

struct Moments {
  double mean;
  double sd;        // with n - 1; NaN for one row
  double skewness;  // the plain moment ratios, NaN where all values are equal
  double kurtosis;  // 3 for a Normal
};

Moments moments_of(const Sample& sample);

double normal_quantile(double p);

}  // namespace pdr
