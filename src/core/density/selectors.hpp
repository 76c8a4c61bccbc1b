#pragma once

#include <optional>

#include "core/density/options.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// The largest interior optimum of a selector's criterion, if there is one. The selector is neither
// `iqr` nor `normal`, and the sample's values are not all equal.
std::optional<double> optimal_bandwidth(const Sample& sample, Selector selector);

}  // namespace pdr
