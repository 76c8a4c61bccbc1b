// What an audit reads of a relation: its key, columns and rules, and the query that gives them.
#pragma once

#include <vector>

#include "pg/audit/row_reader.hpp"
#include "pg/runtime/query.hpp"

extern "C" {
#include <nodes/nodes.h>
}

namespace pdr::pg {

// A column of the source, or an expression over its columns.
struct Term {
  HostString name;  // of the column, or the expression as the user wrote it
  std::string sql;
  AttrNumber column = InvalidAttrNumber;
  Node* tree = nullptr;  // of an expression
  CellType type;
};

inline Row row_in(const TupleTableSlot& slot) { return {slot.tts_values, slot.tts_isnull}; }

class Source {
 public:
  enum class KeyKind : std::uint8_t {
    unique,     // the user's, or the primary key
    address,    // the ctid, which changes with the order of the rows
    whole_row,  // all that a view offers
  };

  // From source, key, columns, exclude and rules, as pdr_audit has them.
  explicit Source(const NullableDatum* arguments);

  // Shows the visitor each row that the current role may see. With `key_first` the row has only its
  // key, until complete() is called.
  void scan(bool key_first, const RowVisitor& visit) const;
  void complete(const TupleTableSlot& row) const { deform(row, width_); }

  Oid relation;
  std::string name;
  Vector<ColumnSpec> specs;
  std::vector<Term> columns;  // by specs
  KeyKind key_kind = KeyKind::unique;
  std::vector<Term> key;
  std::vector<Term> rules;
  RowLayout layout;

 private:
  void choose_key(NullableDatum given, const std::vector<Term>& all);
  void choose_columns(NullableDatum named, NullableDatum excluded, const std::vector<Term>& all);
  void lay_out(const std::vector<Term>& all);
  [[nodiscard]] Term term_for(const HostString& text) const;
  [[nodiscard]] Term column_term(AttrNumber column) const;
  [[nodiscard]] bool may_read(AttrNumber column) const;

  std::string query_;
  int key_width_ = 0;  // the query's columns up to the last of the key
  int width_ = 0;      // and up to the last that is used
};

}  // namespace pdr::pg
