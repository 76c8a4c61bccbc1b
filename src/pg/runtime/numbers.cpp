#include "pg/runtime/numbers.hpp"

#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>

#include "core/base/decimal.hpp"

extern "C" {
#include <common/shortest_dec.h>
}

namespace pdr::pg {
namespace {

// Reads a numeric in the short form that PostgreSQL keeps on disk (see its numeric.c): a header of
// 16 bits, then digits to base 10000. If they make a whole number that a double holds, one
// multiplication or division by a power of ten rounds correctly.
std::optional<double> from_short_numeric(const varlena* value) {
  if (VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value)) return std::nullopt;
  const auto word = [data = VARDATA_ANY(value)](int i) {
    std::uint16_t bits = 0;
    std::memcpy(&bits, data + 2 * i, sizeof bits);
    return bits;
  };
  const int header = word(0);
  const int digits = static_cast<int>(VARSIZE_ANY_EXHDR(value) / 2) - 1;
  if ((header & 0xC000) != 0x8000 || digits > 5 || (digits == 5 && word(1) > 999)) {
    return std::nullopt;
  }
  std::uint64_t whole = 0;
  for (int i = 1; i <= digits; ++i) whole = 10000 * whole + word(i);
  int exponent = 4 * ((header & 0x3F) - (header & 0x40) + 1 - digits);
  for (; whole >> 53 != 0 && whole % 10 == 0; whole /= 10) ++exponent;
  if (whole >> 53 != 0 || std::abs(exponent) > kMostExactDecimals) return std::nullopt;
  const auto exact = static_cast<double>(whole);
  const double size =
      exponent < 0 ? exact / power_of_ten(-exponent) : exact * power_of_ten(exponent);
  return (header & 0x2000) != 0 ? -size : size;
}

}  // namespace

MemoryContext emptied_scratch_memory() {
  static MemoryContext scratch = nullptr;
  if (scratch == nullptr) {
    scratch = AllocSetContextCreate(TopMemoryContext, "pdr scratch", ALLOCSET_SMALL_SIZES);
  }
  MemoryContextReset(scratch);
  return scratch;
}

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
  const auto* value = reinterpret_cast<const varlena*>(DatumGetPointer(datum));
  if (const auto quick = from_short_numeric(value)) return *quick;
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
