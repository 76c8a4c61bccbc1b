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
  // The conversion leaves garbage behind, and the caller's memory may last for a whole table.
  static MemoryContext scratch = nullptr;
  return call([=] {
    if (scratch == nullptr) {
      scratch = AllocSetContextCreate(TopMemoryContext, "pdr numerics", ALLOCSET_SMALL_SIZES);
    }
    MemoryContextReset(scratch);
    MemoryContext outer = MemoryContextSwitchTo(scratch);
    const double x = DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, datum));
    MemoryContextSwitchTo(outer);
    return x;
  });
}

}  // namespace pdr::pg
