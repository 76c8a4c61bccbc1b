// Rank tests of one sample against another. Both are two-sided, and allow for ties.
#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

// NaN stands for a figure that is not defined.
struct RankSum {
  double auc;  // the chance that a row of the sample is above one of the others, ties counting half
  double ks;   // the Kolmogorov-Smirnov distance

  // Wilcoxon's test that both sides have one distribution, with no continuity correction.
  double z;
  double log_p;

  // Brunner and Munzel's test that auc is 1/2, whatever the two spreads. It needs two rows a side.
  double bm_t;
  double bm_log_p;
};

RankSum rank_sum(const Sample& sample, const Sample& other);

}  // namespace pdr
