#include "pg/audit/cell_type.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "core/base/text.hpp"
#include "pg/model/stored.hpp"

extern "C" {
#include <access/detoast.h>
#include <access/transam.h>
#include <mb/pg_wchar.h>
#include <parser/parse_coerce.h>
#include <utils/cash.h>
#include <utils/date.h>
#include <utils/lsyscache.h>
#include <utils/timestamp.h>
}

namespace pdr::pg {
namespace {

constexpr double kMicroseconds = 1e6;

// Whatever lc_monetary says, so that a model means the same under any.
constexpr double kCents = 100;

struct Measured {
  Oid oid;
  std::string_view name;
  ColumnType type;
  Oid family;  // types of one family can stand for one another
};

constexpr std::array<Measured, 13> kMeasured = {{
    {INT2OID, "smallint", ColumnType::number, NUMERICOID},
    {INT4OID, "integer", ColumnType::number, NUMERICOID},
    {INT8OID, "bigint", ColumnType::number, NUMERICOID},
    {FLOAT4OID, "real", ColumnType::number, NUMERICOID},
    {FLOAT8OID, "double precision", ColumnType::number, NUMERICOID},
    {NUMERICOID, "numeric", ColumnType::number, NUMERICOID},
    {MONEYOID, "money", ColumnType::number, MONEYOID},
    {DATEOID, "date", ColumnType::date, DATEOID},
    {TIMESTAMPOID, "timestamp", ColumnType::timestamp, TIMESTAMPOID},
    {TIMESTAMPTZOID, "timestamptz", ColumnType::timestamp, TIMESTAMPTZOID},
    {TIMEOID, "time", ColumnType::time, TIMEOID},
    {TIMETZOID, "timetz", ColumnType::time, TIMETZOID},
    {INTERVALOID, "interval", ColumnType::interval, INTERVALOID},
}};

const Measured* measured(Oid type) {
  const auto* found = std::ranges::find(kMeasured, type, &Measured::oid);
  return found == kMeasured.end() ? nullptr : found;
}

ColumnType column_type_of(Oid type) {
  if (const Measured* known = measured(type)) return known->type;
  if (type == BOOLOID || type == CHAROID || type_is_enum(type)) return ColumnType::label;
  const bool is_text = type == BPCHAROID || type == NAMEOID || IsBinaryCoercible(type, TEXTOID);
  return is_text ? ColumnType::text : ColumnType::skipped;
}

// A numeric's declared decimals are the low 11 bits of its modifier, with a sign.
int scale_in(int32 modifier) {
  return modifier < VARHDRSZ ? 0 : (((modifier - VARHDRSZ) & 0x7FF) ^ 0x400) - 0x400;
}

// Without an exponent, and with at least so many decimals.
std::string in_full(double number, int decimals) {
  std::array<char, 400> digits{};
  std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                                number + 0.0, std::chars_format::fixed)
                                      .ptr);
  if (decimals <= 0) return text;
  if (text.find('.') == std::string::npos) text += '.';
  text.resize(std::max(text.size(), text.find('.') + 1 + decimals), '0');
  return text;
}

// The nearest whole number in [low, high).
int64 whole_within(double number, int64 low, int64 high) {
  const double whole = std::clamp(std::round(number), -9.2e18, 9.2e18);
  return std::clamp(static_cast<int64>(whole), low, high - 1);
}

Interval interval_of(double seconds) {
  const int64 days = whole_within(std::trunc(seconds / SECS_PER_DAY), -INT32_MAX, INT32_MAX);
  const double rest = std::fmod(seconds, SECS_PER_DAY);
  return {std::llround(rest * kMicroseconds), static_cast<int32>(days), 0};
}

double seconds_in(const Interval& interval) {
#ifdef INTERVAL_NOT_FINITE
  if (INTERVAL_NOT_FINITE(&interval)) return INTERVAL_IS_NOBEGIN(&interval) ? -HUGE_VAL : HUGE_VAL;
#endif
  return (static_cast<double>(interval.month) * DAYS_PER_MONTH + interval.day) * SECS_PER_DAY +
         static_cast<double>(interval.time) / kMicroseconds;
}

}  // namespace

CellType::CellType(Oid type, int32 modifier) : modifier_(modifier) {
  call([&] {
    oid_ = getBaseTypeAndTypmod(type, &modifier_);
    column_type_ = column_type_of(oid_);
    get_typlenbyval(oid_, &length_, &is_by_value_);
  });
}

CellType CellType::named(std::string_view name) {
  const auto* known = std::ranges::find(kMeasured, name.substr(0, name.find('(')), &Measured::name);
  if (known == kMeasured.end()) return {};
  unsigned char scale = 0;
  if (const std::size_t comma = name.find(','); comma != std::string_view::npos) {
    std::from_chars(name.data() + comma + 1, name.data() + name.size(), scale);
  }
  return {known->oid, VARHDRSZ + scale};
}

std::string CellType::name() const {
  const Measured* known = measured(oid_);
  if (known != nullptr && oid_ != NUMERICOID) return std::string(known->name);
  return call([this] {
    return oid_ < FirstNormalObjectId ? format_type_with_typemod(oid_, modifier_)
                                      : format_type_be_qualified(oid_);
  });
}

bool CellType::can_stand_for(const ColumnSpec& fitted) const {
  if (column_type_ == ColumnType::skipped) return false;
  if (!comes_as_numbers(fitted.type)) {
    return !comes_as_numbers(column_type_) && (oid_ == BOOLOID) == (fitted.type_name == "boolean");
  }
  return column_type_ == fitted.type &&
         measured(oid_)->family == measured(named(fitted.type_name).oid_)->family;
}

bool CellType::is_exact() const {
  return oid_ == FLOAT8OID || oid_ == FLOAT4OID || oid_ == INT2OID || oid_ == INT4OID ||
         oid_ == DATEOID || oid_ == TIMEOID || !comes_as_numbers(column_type_);
}

double CellType::measure(Datum datum) const {
  switch (oid_) {
    case MONEYOID:
      return static_cast<double>(DatumGetCash(datum)) / kCents;
    case DATEOID: {
      const DateADT date = DatumGetDateADT(datum);
      return DATE_NOT_FINITE(date) ? std::copysign(HUGE_VAL, date) : date;
    }
    case TIMEOID:
      return static_cast<double>(DatumGetTimeADT(datum)) / kMicroseconds;
    case TIMETZOID: {
      const TimeTzADT* time = DatumGetTimeTzADTP(datum);
      const int64 universal = time->time + time->zone * USECS_PER_SEC + USECS_PER_DAY;
      return static_cast<double>(universal % USECS_PER_DAY) / kMicroseconds;
    }
    case INTERVALOID:
      return seconds_in(*DatumGetIntervalP(datum));
    default: {
      const Timestamp moment = DatumGetTimestamp(datum);
      const double seconds = static_cast<double>(moment) / kMicroseconds;
      return TIMESTAMP_NOT_FINITE(moment) ? std::copysign(HUGE_VAL, seconds) : seconds;
    }
  }
}

std::string_view CellType::label(Datum datum) {
  if (oid_ == BOOLOID) return DatumGetBool(datum) ? "true" : "false";
  const Oid value = DatumGetObjectId(datum);
  const std::string_view bytes(reinterpret_cast<const char*>(&value), sizeof value);
  if (const auto known = label_values_.find(bytes)) return labels_[*known];
  labels_.add(print_datum(datum));
  return labels_[label_values_.add(bytes)];
}

std::string_view CellType::text(Datum datum) {
  if (column_type_ == ColumnType::label) return label(datum);
  if (oid_ == NAMEOID) return NameStr(*DatumGetName(datum));
  const auto* value = reinterpret_cast<const varlena*>(DatumGetPointer(datum));
  std::string_view text;
  std::size_t size = 0;
  if (VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value)) {
    size = toast_raw_datum_size(datum) - VARHDRSZ;
    text = text_ = Detoasted(datum, kLongestText + 1).bytes();
  } else {
    size = VARSIZE_ANY_EXHDR(value);
    text = std::string_view(VARDATA_ANY(value), size).substr(0, kLongestText + 1);
  }
  if (oid_ == BPCHAROID) text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (text.size() <= kLongestText) return text;
  const int kept = call([=] { return pg_mbcliplen(text.data(), kLongestText, kLongestText); });
  return text_ = std::string(text.substr(0, kept)) + "... (" + std::to_string(size) + " bytes)";
}

std::string CellType::print_datum(Datum datum) const {
  return in_scratch_memory([&] {
    Oid output = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(oid_, &output, &is_varlena);
    return OidOutputFunctionCall(output, datum);
  });
}

std::string CellType::print(double number) const {
  if (std::isinf(number) && column_type_ != ColumnType::number) {
    return number > 0 ? "infinity" : "-infinity";
  }
  if (!std::isfinite(number)) return to_text(number);
  const double microseconds = number * kMicroseconds;
  switch (oid_) {
    case FLOAT8OID:
      return to_text(number);
    case FLOAT4OID:
      return std::abs(number) > FLT_MAX ? to_text(number)
                                        : print_datum(Float4GetDatum(static_cast<float>(number)));
    case NUMERICOID:
      return in_full(number, scale_in(modifier_));
    case MONEYOID:
      return print_datum(CashGetDatum(whole_within(number * kCents, INT64_MIN, INT64_MAX)));
    case DATEOID:
      return print_datum(DateADTGetDatum(
          whole_within(number, -POSTGRES_EPOCH_JDATE, DATE_END_JULIAN - POSTGRES_EPOCH_JDATE)));
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
      return print_datum(TimestampGetDatum(
          whole_within(microseconds, MIN_TIMESTAMP + USECS_PER_DAY, END_TIMESTAMP)));
    case TIMEOID:
      return print_datum(TimeADTGetDatum(whole_within(microseconds, 0, USECS_PER_DAY + 1)));
    case TIMETZOID: {
      const TimeTzADT time{whole_within(microseconds, 0, USECS_PER_DAY + 1), 0};
      return print_datum(PointerGetDatum(&time));
    }
    case INTERVALOID: {
      const Interval interval = interval_of(number);
      return print_datum(PointerGetDatum(&interval));
    }
    default:
      return in_full(std::round(number), 0);
  }
}

double CellType::parse(const std::string& text) const {
  return number(call([&] {
    Oid input = InvalidOid;
    Oid parameter = InvalidOid;
    getTypeInputInfo(oid_, &input, &parameter);
    return OidInputFunctionCall(input, const_cast<char*>(text.c_str()), parameter, -1);
  }));
}

}  // namespace pdr::pg
