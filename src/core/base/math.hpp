// The elementary functions that pdr's answers rest on. All of src calls these and not the C
// library's, so that one place decides how their last bits are rounded.
#pragma once

#include <cmath>

namespace pdr::math {

inline double exp(double x) { return std::exp(x); }
inline double exp2(double x) { return std::exp2(x); }
inline double log(double x) { return std::log(x); }
inline double log1p(double x) { return std::log1p(x); }
inline double log2(double x) { return std::log2(x); }
inline double log10(double x) { return std::log10(x); }
inline double pow(double x, double y) { return std::pow(x, y); }
inline double cos(double x) { return std::cos(x); }
inline double erfc(double x) { return std::erfc(x); }

}  // namespace pdr::math
