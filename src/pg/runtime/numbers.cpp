#include "pg/runtime/numbers.hpp"

#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "core/base/decimal.hpp"

extern "C" {
#include <common/shortest_dec.h>
}

namespace pdr::pg {
namespace {

// Numeric's functions leave garbage behind, and the caller's memory may last for a whole table.
MemoryContext scratch = nullptr;

template <class Code>
auto in_scratch_memory(Code code) {
  return call([=] {
    if (scratch == nullptr) {
      scratch = AllocSetContextCreate(TopMemoryContext, "pdr numerics", ALLOCSET_SMALL_SIZES);
    }
    MemoryContextReset(scratch);
    MemoryContext outer = MemoryContextSwitchTo(scratch);
    const auto result = code();
    MemoryContextSwitchTo(outer);
    return result;
  });
}

}  // namespace

double as_printed(float real) {
  if (const auto decimal = short_decimal(real, FLT_DECIMAL_DIG)) return *decimal;
  if (!std::isfinite(real)) return real;
  std::array<char, FLOAT_SHORTEST_DECIMAL_LEN> text{};
  double decimal = 0;
  std::from_chars(text.data(), text.data() + float_to_shortest_decimal_bufn(real, text.data()),
                  decimal);
  return decimal;
}

double unwidened(double number) {
  const auto real = static_cast<float>(number);
  return real != number || has_short_expansion(real) ? number : as_printed(real);
}

double from_numeric(Datum datum) {
  return in_scratch_memory([=] {
    // Quicker than the cast, which calls strtod(), and rounded alike.
    const std::string_view text = DatumGetCString(DirectFunctionCall1(numeric_out, datum));
    double x = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), x).ec == std::errc()) return x;
    return DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, datum));
  });
}

void note_rounding(CollapseCheck& check, Oid type, Datum datum, double rounded, double count) {
  if (!CollapseCheck::is_large(rounded) || !may_collapse(type)) return;
  const auto hash = [=] {
    const PGFunction function = type == INT8OID ? hashint8extended : hash_numeric_extended;
    return DatumGetUInt64(DirectFunctionCall2(function, datum, UInt64GetDatum(0)));
  };
  check.add(rounded, type == INT8OID ? hash() : in_scratch_memory(hash), count);
}

}  // namespace pdr::pg
