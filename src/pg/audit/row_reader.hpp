// Takes what an audit needs from a row of datums, whether a scan or a function's argument gave it.
#pragma once

#include <optional>

#include "pg/audit/cell_type.hpp"

namespace pdr::pg {

struct Row {
  const Datum* values;
  const bool* is_null;
};

// A place in a row, and the type of what is there.
struct RowField {
  int place = 0;
  CellType type;
};

// A condition that every row must meet.
struct Rule {
  HostString text;             // as the user wrote it
  Vector<HostString> columns;  // that it uses, in its own order

  void members(auto& archive) { archive(text, columns); }
};

struct RowLayout {
  struct PlacedRule {
    Rule rule;
    int place;
    std::optional<RowField> first_column;  // to show, if the audit reads none of the rule's columns
  };

  Vector<std::optional<RowField>> columns;  // by the model's columns; none where one is not read
  Vector<RowField> key;                     // its parts
  bool key_is_whole_row = false;
  Vector<PlacedRule> rules;
};

// Cells go to the core. A row's *tag* packs the little else that its findings would need: which
// rules it breaks, its key, and the values that their numbers do not give back exactly. That is far
// cheaper than printing them, which few rows turn out to need.
class RowReader {
 public:
  explicit RowReader(RowLayout layout);

  [[nodiscard]] const RowLayout& layout() const { return layout_; }
  void stop_reading(Index column) { layout_.columns[column].reset(); }

  void append(Row row, Batch& batch);
  std::uint64_t hash_of_cells(Row row);
  std::uint64_t hash_of_key(Row row);

  // It holds until the next call.
  std::string_view tag(Row row);

  static bool breaks(std::string_view tag, std::size_t rule) { return tag[rule] != 0; }
  [[nodiscard]] std::optional<std::string> key_in(std::string_view tag) const;
  [[nodiscard]] std::optional<std::string> value_in(std::string_view tag, const Batch& batch,
                                                    Index row, Index column) const;
  // Of a rule that the row breaks.
  [[nodiscard]] std::optional<std::string> first_value_in(std::string_view tag,
                                                          std::size_t rule) const;

 private:
  struct Inexact {
    Index column;
    RowField field;
  };

  void pack(Row row, RowField& field, bool may_cut);
  [[nodiscard]] std::optional<std::string> unpacked(std::string_view tag, std::size_t entry,
                                                    const CellType& type) const;

  RowLayout layout_;
  Vector<Inexact> inexact_;
  HostString packed_;
};

// Keeps the memory.
void clear(Batch& batch);

}  // namespace pdr::pg
