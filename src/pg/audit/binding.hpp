// A stored model matched by name with the columns of one type of row.
#pragma once

#include "core/audit/auditor.hpp"
#include "pg/audit/notes.hpp"

extern "C" {
#include <access/htup.h>
#include <nodes/execnodes.h>
}

namespace pdr::pg {

// It holds only memory of the context in which it was made, and nothing of the model's.
class Binding : public OnHost {
 public:
  // Throws if the row lacks a column that the model needs, or has it in another type.
  Binding(const TableModel& model, const Notes& notes, TupleDesc row);

  // Makes this the only row of batch() and tags().
  void read(HeapTupleHeader row);

  [[nodiscard]] const RowReader& reader() const { return *reader_; }
  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] const Texts& tags() const { return tags_; }

 private:
  std::optional<RowField> field_for(const Notes::Input& input, std::string_view as_written,
                                    std::string& lacking);
  RowField needed(const Notes::Input& input, std::string_view as_written);
  void evaluate();

  MemoryContext memory_ = CurrentMemoryContext;
  TupleDesc row_;
  Vector<HostString> settings_;
  TupleTableSlot* slot_ = nullptr;
  ExprContext* context_ = nullptr;
  Vector<ExprState*> expressions_;  // their values follow the row's own
  Datum* values_ = nullptr;
  bool* is_null_ = nullptr;
  std::optional<RowReader> reader_;
  Batch batch_;
  Texts tags_;
};

}  // namespace pdr::pg
