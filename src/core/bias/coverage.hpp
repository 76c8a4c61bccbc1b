// How well a sample can stand for a target.
#pragma once

#include "core/fit/fit.hpp"

namespace pdr {

// The stretches of the target in which the sample has no value.
struct Uncovered {
  double share = 0;  // of the target's rows; 0 if too small to mention
  double low = 0;    // the target's values in the stretch with the most rows
  double high = 0;
};

// Neither the sample nor the target is empty, and the sample's values are valid for the target.
Uncovered uncovered_by(const Sample& sample, const Fit& target);

// Throws for a model whose values lie on a circle.
void check_not_periodic(const Fit& fit);

}  // namespace pdr
