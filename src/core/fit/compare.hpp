// Density ranking beside the conventional rules for outliers.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/fit/fit.hpp"

namespace pdr {

struct Comparison {
  std::string_view method;
  std::optional<double> low;
  std::optional<double> high;
  std::optional<double> share;  // of the valid rows that it flags; empty if they are too few
};

// For pdr, z_score, tukey, mad and percent_cut, in that order, or for none if the fit is empty.
// The last four flag what lies strictly outside their fences, which they set on the fit's scale.
std::vector<Comparison> compare(Fit& fit, double level, std::optional<double> z = {});

}  // namespace pdr
