#pragma once

#include "core/fit/ranges.hpp"
#include "pg/runtime/postgres.hpp"

namespace pdr::pg {

// Each bound is the shortest decimal that reads back as the same number, which is how it was typed.
Datum numrange_of(double low, double high);
Datum nummultirange_of(const Ranges& ranges);

}  // namespace pdr::pg
