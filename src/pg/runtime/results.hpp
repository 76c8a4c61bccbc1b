// The core's answers as SQL records and tables.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "pg/runtime/arguments.hpp"

extern "C" {
#include <access/tupdesc.h>
#include <utils/tuplestore.h>
}

namespace pdr::pg {

// One column of a result. The default is NULL.
struct Field {
  Datum value = 0;
  bool is_null = true;
};

using Fields = std::initializer_list<Field>;

inline Field field(Datum value) { return {value, false}; }
inline Field bigint_field(double count) { return field(Int64GetDatum(static_cast<int64>(count))); }
inline Field text_field(std::string_view text) { return field(varlena_of(text)); }

// NULL for a figure that is missing or not defined.
inline Field float_field(std::optional<double> x) {
  return x && !std::isnan(*x) ? field(Float8GetDatum(*x)) : Field();
}

inline Datum float_result(FunctionCallInfo fcinfo, std::optional<double> x) {
  if (!x) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(*x);
}

// The result of a function with OUT parameters or a composite type.
Datum record_of(FunctionCallInfo fcinfo, Fields fields);

// The result of a function that RETURNS TABLE. The function adds its rows and returns 0.
class ResultTable {
 public:
  explicit ResultTable(FunctionCallInfo fcinfo);
  [[nodiscard]] TupleDesc columns() const { return columns_; }
  void add(Fields fields);
  void add(Datum* values, bool* is_null);  // one of each for every column

 private:
  TupleDesc columns_ = nullptr;
  Tuplestorestate* rows_ = nullptr;
};

}  // namespace pdr::pg
