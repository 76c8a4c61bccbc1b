// The last step of a survey: its findings in order.
#pragma once

#include "core/curation/survey.hpp"

namespace pdr {

// Puts the worst first, in an order that does not depend on that of the rows.
void order_by_priority(Vector<ListedRow>& findings, const Rows& rows);

}  // namespace pdr
