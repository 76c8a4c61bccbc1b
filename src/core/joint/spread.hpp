#pragma once

#include <optional>

#include "core/base/memory.hpp"
#include "core/density/circle.hpp"

namespace pdr {

struct Spread {
  double bandwidth;  // (IQR / 1.34) n^(-1/6), with one column's fallbacks; 0 for equal values
  double typical;    // a value in the bulk
};

// The spread of one axis, whose values may repeat and come in any order.
Spread spread_of(Doubles values, Doubles counts, double rows, const std::optional<Circle>& circle);

}  // namespace pdr
