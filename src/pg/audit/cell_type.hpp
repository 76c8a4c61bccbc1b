// How the values of an SQL type become the audit's numbers and texts, and how they are printed.
#pragma once

#include <string>

#include "core/audit/table.hpp"
#include "pg/runtime/numbers.hpp"

namespace pdr::pg {

// A longer text is judged by this many of its first bytes, and by its length.
constexpr std::size_t kLongestText = 256;

class CellType {
 public:
  CellType() = default;
  // A domain is taken as its base type.
  CellType(Oid type, int32 modifier);
  // The type that has this name(), if it comes as numbers.
  static CellType named(std::string_view name);

  [[nodiscard]] Oid oid() const { return oid_; }
  [[nodiscard]] ColumnType column_type() const { return column_type_; }
  [[nodiscard]] bool is_by_value() const { return is_by_value_; }
  [[nodiscard]] int length() const { return length_; }

  // The same on every server, and under any search_path.
  [[nodiscard]] std::string name() const;

  // Whether its values mean what those of a fitted column did, as a bigint does for an integer.
  [[nodiscard]] bool can_stand_for(const ColumnSpec& fitted) const;

  // In the units of column_type().
  [[nodiscard]] double number(Datum datum) const {
    return column_type_ == ColumnType::number && oid_ != MONEYOID ? number_in(oid_, datum) + 0.0
                                                                  : measure(datum);
  }

  // Whether a value can always be printed from its number().
  [[nodiscard]] bool is_exact() const;

  // For a label or a text. It holds until the next call, or until the datum goes.
  std::string_view text(Datum datum);

  // As the type does, under the session's settings.
  [[nodiscard]] std::string print_datum(Datum datum) const;
  [[nodiscard]] std::string print(double number) const;

  // The number() of a text that the type's own input function reads.
  [[nodiscard]] double parse(const std::string& text) const;

 private:
  [[nodiscard]] double measure(Datum datum) const;
  std::string_view label(Datum datum);

  Oid oid_ = FLOAT8OID;
  int32 modifier_ = -1;
  ColumnType column_type_ = ColumnType::number;
  bool is_by_value_ = true;
  int16 length_ = sizeof(double);
  Dictionary label_values_;
  Texts labels_;  // of each of those
  HostString text_;
};

}  // namespace pdr::pg
