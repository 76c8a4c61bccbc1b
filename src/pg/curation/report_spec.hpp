// What a report or a watch looks at: a relation, expressions over it, and rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/host_string.hpp"
#include "core/curation/judge.hpp"
#include "pg/audit/cell_type.hpp"
#include "pg/runtime/arguments.hpp"

extern "C" {
#include <access/tupdesc.h>
}

namespace pdr::pg {

// The NULL group's name. No text can hold this byte.
constexpr std::string_view kNullGroup{"\0", 1};

inline std::optional<std::string_view> group_or_null(std::string_view name) {
  return name == kNullGroup ? std::nullopt : std::optional(name);
}

struct ReportSpec {
  // The places of the columns in query().
  enum Column : std::uint8_t { kKey, kValue, kGroup, kGiven };

  // From source, key, value, group_by, level, options, missing and given, as pdr_report has them.
  explicit ReportSpec(const NullableDatum* arguments);

  // Selects the key, the value, the group and the given. An expression that was left out is NULL.
  [[nodiscard]] std::string query() const;

  // The source's name, for messages. Throws if the relation is gone.
  [[nodiscard]] std::string source_name() const;

  Oid source;
  HostString key;
  HostString value;
  std::optional<HostString> group_by;
  std::optional<HostString> given;
  Rules rules;
};

// The rules of a call that has level, options and missing in a row.
Rules rules_from(const NullableDatum* arguments);

// Adds the real that each placeholder becomes in a column of that type.
void add_real_placeholders(Rules& rules);

// Reads a row's value: a real as it prints, a date or a time as extract(epoch) gives it, and with
// one zero and one NaN.
class NumberReader {
 public:
  NumberReader() = default;
  NumberReader(Oid type, const char* argument, const HostString& expression);

  [[nodiscard]] Oid type() const { return type_.oid(); }
  double operator()(Datum datum) const;

  // Tells the rules that their values have this type.
  void adapt(Rules& rules) const;

 private:
  CellType type_;
};

}  // namespace pdr::pg
