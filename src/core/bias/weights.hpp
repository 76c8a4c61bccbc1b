#pragma once

#include <optional>

#include "core/bias/coverage.hpp"
#include "core/tally/search.hpp"

namespace pdr {

// Throws unless max_weight is at least 1.
void check_max_weight(double max_weight);

// Weights that make a sample stand for a target, with a mean of 1 over the sample.
//
// The sample is cut into narrow strata, and a stratum's weight is the target's share of it over the
// sample's. A ratio of the two densities would keep part of the bias: each is blurred by its own
// bandwidth, which on a skewed column is wider than most of the structure.
class MatchWeights {
 public:
  // By default no weight is above the root of the sample's size.
  MatchWeights(const Fit& sample_fit, const Fit& target, std::optional<double> max_weight);

  // The weight of x, or 0 if x is invalid for either model. Empty if either model has no valid row.
  [[nodiscard]] std::optional<double> at(double x) const {
    if (!(x >= lowest_ && x <= highest_)) return 0;
    if (weights_.empty()) return std::nullopt;
    return weights_[count_below(ends_, x)];
  }

  [[nodiscard]] const Uncovered& uncovered() const { return uncovered_; }

 private:
  double lowest_;  // the range of values that are valid for both models
  double highest_;
  Vector<double> ends_;  // the highest value of each stratum but the last
  Vector<double> weights_;
  Uncovered uncovered_;
};

}  // namespace pdr
