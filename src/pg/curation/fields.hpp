// Parts of a judgement as SQL values.
#pragma once

#include <cmath>

#include "core/curation/wording.hpp"
#include "pg/runtime/multirange.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {

// Unlike float_field(), it keeps a NaN.
inline Field value_field(double x) { return field(Float8GetDatum(x)); }

inline Field given_field(Reading reading, const Rules& rules) {
  return rules.has_given ? value_field(reading.given) : Field();
}

inline Field ranges_field(const Ranges& ranges) {
  return ranges.size() > 0 ? field(nummultirange_of(ranges)) : Field();
}

inline Field side_field(Side side) {
  return side == Side::none ? Field() : text_field(side_text(side));
}

}  // namespace pdr::pg
