// A watch's expressions, computed on the rows that a trigger sees.
#pragma once

#include <array>

#include "pg/curation/watch.hpp"

extern "C" {
#include <nodes/execnodes.h>
#include <utils/relcache.h>
}

namespace pdr::pg {

// A watch's expressions, parsed for the source or one of its partitions. The object is never
// destroyed, and holds only memory of the context in which it was made.
struct Expressions : OnHost {
  Expressions(const Watch& watch, Relation relation);

  std::array<Expr*, 4> trees{};  // by ReportSpec::Column

  // Whether each tree is built-in and immutable, so that the role and the settings cannot matter.
  std::array<bool, 4> is_pure{};
  bool may_fail = false;  // more than plain columns

  // A user's type may change without notice to us, so such trees serve one statement only.
  bool uses_types = false;

  // The source's columns behind the key, and behind the value, the group and the given.
  Bitmapset* key_columns = nullptr;
  Bitmapset* columns = nullptr;

  NumberReader value;
  NumberReader given;
};

// What a row holds for the watch. The group's name lasts until the evaluator is reset.
struct Entry {
  bool has_value = false;
  Reading reading{};
  std::string_view group;
};

// Computes a watch's expressions during one statement.
class Evaluator : public OnHost {
 public:
  Evaluator(const Watch& watch, const Expressions& expressions);

  Entry entry(TupleTableSlot* row);
  std::optional<std::string_view> key(TupleTableSlot* row);

  // Whatever is made for one row belongs here.
  [[nodiscard]] MemoryContext row_memory() const { return context_->ecxt_per_tuple_memory; }

  [[nodiscard]] bool is_pure() const;

 private:
  NullableDatum evaluate(ReportSpec::Column column, TupleTableSlot* row);

  const Watch& watch_;
  const Expressions& expressions_;
  ExprContext* context_;
  std::array<ExprState*, 4> states_{};
};

}  // namespace pdr::pg
