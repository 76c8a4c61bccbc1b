// SQL's numbers as doubles.
#pragma once

#include "core/tally/collapse.hpp"
#include "pg/runtime/error_boundary.hpp"

namespace pdr::pg {

MemoryContext emptied_scratch_memory();

// Like call(), for a type's functions. They leave garbage behind, and the caller's memory may last
// for a whole table. What the code allocates holds until the next use.
template <class Code>
auto in_scratch_memory(Code code) {
  return call([&] {
    MemoryContext outer = MemoryContextSwitchTo(emptied_scratch_memory());
    const auto result = code();
    MemoryContextSwitchTo(outer);
    return result;
  });
}

// The decimal that a real prints as.
double as_printed(float real);

// Reads a level, an option or a point's coordinate, where a real arrives already widened to float8.
// A number that is exactly a real, and too long to have been typed, is read as that real prints.
double unwidened(double number);

// The nearest double, or an infinity for a numeric beyond them all.
double from_numeric(Datum datum);

// A data value of any of the six number types.
inline double number_in(Oid type, Datum datum) {
  if (type == FLOAT8OID) [[likely]] {
    return DatumGetFloat8(datum);
  }
  switch (type) {
    case FLOAT4OID:
      return as_printed(DatumGetFloat4(datum));
    case INT2OID:
      return DatumGetInt16(datum);
    case INT4OID:
      return DatumGetInt32(datum);
    case INT8OID:
      return static_cast<double>(DatumGetInt64(datum));
    default:
      return from_numeric(datum);
  }
}

// Whether this type has whole numbers that no double holds.
inline bool may_collapse(Oid type) { return type == INT8OID || type == NUMERICOID; }

// Shows a value to the check if it may have lost whole digits on its way to `rounded`.
void note_rounding(CollapseCheck& check, Oid type, Datum datum, double rounded, double count = 1);

}  // namespace pdr::pg
