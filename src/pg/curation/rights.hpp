// What a role may know of the rows that a guard sees.
#pragma once

#include "pg/curation/expressions.hpp"

namespace pdr::pg {

// Whether row-level security keeps any of the source's rows from this role.
bool is_restricted(Oid role, Oid source);

bool may_read_every_row(Oid role, Oid source, const Bitmapset* columns);

// Whether a watch's owner exists and may put a trigger on its source.
bool owner_may_trigger(const Watch& watch);

// Whether a watch's owner may read the columns that its expressions use.
bool owner_may_read(const Watch& watch, const Expressions& expressions);

// Whether row-level security shows the owner this row, which was just written.
bool owner_sees(const Watch& watch, Relation relation, ItemPointerData row);

}  // namespace pdr::pg
