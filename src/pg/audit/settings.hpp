// The `settings` of an audit: for each column, options and placeholders in the column's own terms.
#pragma once

#include "pg/audit/source.hpp"

namespace pdr::pg {

// Fills in the options and placeholders of the source's specs, and throws at any fault. What a
// limit on a text means depends on how its column is read, so those wait for a call with the
// sample.
void apply_settings(NullableDatum settings, Source& source, const Batch* sample);

}  // namespace pdr::pg
