#pragma once

#include "core/curation/rows.hpp"
#include "pg/curation/report_spec.hpp"

namespace pdr::pg {

// The rows of a report that have a value, in one scan as the current role. Throws at a NULL key.
// `suffix` ends the query. The spec's rules are adapted to the type of the value.
Rows read_rows(ReportSpec& spec, const char* suffix = "");

// Throws if a key occurs twice: in the whole source, or else in one group.
void check_keys(const Rows& rows, const ReportSpec& spec, bool across_groups);

}  // namespace pdr::pg
