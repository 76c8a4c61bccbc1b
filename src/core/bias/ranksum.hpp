#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

// Wilcoxon's rank-sum test: two-sided, with the tie correction and no continuity correction.
struct RankSum {
  double auc;  // the chance that a row of the sample is above one of the others, ties counting half
  double z;
  double p;
  double log10_p;
};

// Neither sample is empty.
RankSum rank_sum(const Sample& sample, const Sample& other);

}  // namespace pdr
