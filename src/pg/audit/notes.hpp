// What a stored model needs beside the core's part, in order to read a row as the fit did.
#pragma once

#include <array>

#include "core/audit/table_model.hpp"
#include "pg/audit/source.hpp"

namespace pdr::pg {

// The settings that can change what an expression gives. Their order is a stored format.
inline constexpr std::array kExpressionSettings = {
    "TimeZone",    "DateStyle",  "IntervalStyle", "bytea_output",
    "lc_monetary", "lc_numeric", "lc_time",       "extra_float_digits"};

struct Notes {
  // A column of the row, or a portable expression over it.
  struct Input {
    HostString text;
    bool is_expression = false;

    void members(auto& archive) { archive(text, is_expression); }
  };

  struct StoredRule {
    Rule rule;
    Input input;

    void members(auto& archive) { archive(rule, input); }
  };

  // Throws unless all the source's expressions are portable.
  static Notes of(const Source& source);
  // Throws unless they are whole, and suit the model.
  static Notes of(const TableModel& model);

  [[nodiscard]] HostString bytes() const;

  void members(auto& archive) {
    archive(encoding, columns, key, key_is_whole_row, rules, settings);
  }

  HostString encoding;    // of the database, and so of the model's texts
  Vector<Input> columns;  // by the model's columns
  Vector<Input> key;      // its parts; none if rows were named by their address
  bool key_is_whole_row = false;
  Vector<StoredRule> rules;
  Vector<HostString> settings;  // by kExpressionSettings; none if no expression depends on them
};

}  // namespace pdr::pg
