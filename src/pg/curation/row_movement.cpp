#include "pg/curation/row_movement.hpp"

#include <map>
#include <string>

extern "C" {
#include <access/htup_details.h>
#include <access/xact.h>
}

namespace pdr::pg {
namespace {

struct MovedRow {
  CommandId command;
  std::optional<Entry> entry;
  std::string group;
};

// A row that moves out of a watch's source leaves its note behind, so notes say when they were
// made.
struct {
  TransactionId transaction = InvalidTransactionId;
  std::map<int, MovedRow> by_watch;
} moved_rows;

}  // namespace

bool was_moved(HeapTuple deleted) {
  return HeapTupleHeaderIndicatesMovedPartitions(deleted->t_data);
}

void note_moved_row(const Watch& watch, HeapTuple deleted, const Entry& former) {
  if (moved_rows.transaction != GetTopTransactionIdIfAny())
    moved_rows = {GetTopTransactionIdIfAny(), {}};
  MovedRow& moved = moved_rows.by_watch[watch.id];
  moved.entry.reset();
  moved.command = HeapTupleHeaderGetCmax(deleted->t_data);
  moved.group = former.group;
  moved.entry = Entry{former.has_value, former.reading, moved.group};
}

std::optional<Entry> take_moved_row(const Watch& watch, HeapTuple inserted) {
  const auto found = moved_rows.by_watch.find(watch.id);
  if (found == moved_rows.by_watch.end()) return std::nullopt;
  if (!found->second.entry || moved_rows.transaction != GetTopTransactionIdIfAny())
    return std::nullopt;
  // A row of a foreign partition does not say which command wrote it.
  const bool says =
      TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetRawXmin(inserted->t_data));
  if (says && HeapTupleHeaderGetCmin(inserted->t_data) != found->second.command)
    return std::nullopt;
  return std::exchange(found->second.entry, std::nullopt);
}

}  // namespace pdr::pg
