// An UPDATE that moves a row to another partition reaches a guard as a DELETE and then an INSERT,
// in the triggers of two tables. The row's former entry waits here between them.
#pragma once

#include "pg/curation/expressions.hpp"

namespace pdr::pg {

bool was_moved(HeapTuple deleted);

void note_moved_row(const Watch& watch, HeapTuple deleted, const Entry& former);

// Empty unless the same command moved a row just before. It holds until the next note.
std::optional<Entry> take_moved_row(const Watch& watch, HeapTuple inserted);

}  // namespace pdr::pg
