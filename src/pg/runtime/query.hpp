// Runs SQL from C++, and shows each row of the result to a callback as it is made.
#pragma once

#include <climits>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "pg/runtime/results.hpp"

extern "C" {
#include <executor/tuptable.h>
}

namespace pdr::pg {

struct Parameter {
  Oid type;
  Field field;
};

inline Parameter text_parameter(std::optional<std::string_view> text) {
  return {TEXTOID, text ? text_field(*text) : Field()};
}

// A visitor runs in the caller's memory context. The row, deformed, lasts only for the call.
using RowVisitor = std::function<void(const TupleTableSlot& row)>;

// A read-only query under the statement's snapshot. `start` sees the columns even if no row comes.
// Only the first `deformed` columns are sure to be ready, until the visitor asks for more.
void scan(const std::string& sql, const std::function<void(TupleDesc)>& start,
          const RowVisitor& visit, int deformed = INT_MAX);
void deform(const TupleTableSlot& row, int columns);

// One of pdr's own few statements, whose plan is kept. It sees everything committed so far.
void run_kept(const std::string& sql, std::initializer_list<Parameter> parameters,
              const RowVisitor& visit);

// The quoted schema that the called function, and so all of pdr, lives in.
std::string own_schema(FunctionCallInfo fcinfo);

// Like bytes_of(), for a loop: `scratch` holds the text if it had to be detoasted.
std::string_view text_in(Datum datum, std::string& scratch);

}  // namespace pdr::pg
