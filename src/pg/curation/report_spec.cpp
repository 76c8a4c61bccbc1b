#include "pg/curation/report_spec.hpp"

#include <cfloat>

#include "core/fit/column.hpp"
#include "pg/runtime/user_sql.hpp"

extern "C" {
#include <datatype/timestamp.h>
#include <utils/array.h>
#include <utils/lsyscache.h>
}

namespace pdr::pg {
namespace {

std::optional<HostString> text_or_null(NullableDatum argument) {
  if (argument.isnull) return std::nullopt;
  return HostString(bytes_of(argument.value));
}

}  // namespace

Rules rules_from(const NullableDatum* arguments) {
  Rules rules;
  rules.level = unwidened(DatumGetFloat8(required(arguments[0], "level")));
  check_level(rules.level);
  if (!arguments[1].isnull) rules.options = parse_options(bytes_of(arguments[1].value));
  if (arguments[2].isnull) return rules;

  Datum* elements = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  call([&] {
    deconstruct_array(DatumGetArrayTypeP(arguments[2].value), FLOAT8OID, sizeof(double),
                      FLOAT8PASSBYVAL, TYPALIGN_DOUBLE, &elements, &nulls, &count);
  });
  Vector<double> missing;
  for (int i = 0; i < count; ++i) {
    if (nulls[i]) continue;
    // A placeholder may have been a real, and then means the decimal that it prints as.
    missing.push_back(DatumGetFloat8(elements[i]));
    missing.push_back(unwidened(missing.back()));
    poll_at(i);
  }
  rules.add_placeholders(missing);
  return rules;
}

void add_real_placeholders(Rules& rules) {
  Vector<double> reals;
  for (const double x : rules.placeholders) {
    if (std::abs(x) >= FLT_TRUE_MIN && std::abs(x) <= FLT_MAX) {
      reals.push_back(as_printed(static_cast<float>(x)));
    }
    poll_at(reals.size());
  }
  rules.add_placeholders(reals);
}

ReportSpec::ReportSpec(const NullableDatum* arguments)
    : source(DatumGetObjectId(required(arguments[0], "source"))),
      key(bytes_of(required(arguments[1], "key"))),
      value(bytes_of(required(arguments[2], "value"))),
      group_by(text_or_null(arguments[3])),
      given(text_or_null(arguments[7])),
      rules(rules_from(arguments + 4)) {
  rules.has_given = given.has_value();
}

std::string ReportSpec::source_name() const { return relation_name(source); }

std::string ReportSpec::query() const {
  const std::string from = source_name();
  const auto optional = [this](const std::optional<HostString>& expression) {
    return expression ? bracketed(source, *expression) : "NULL";
  };
  return "SELECT " + bracketed(source, key) + "::pg_catalog.text, " + bracketed(source, value) +
         ", " + optional(group_by) + "::pg_catalog.text, " + optional(given) + " FROM " + from;
}

NumberReader::NumberReader(Oid type, const char* argument, const HostString& expression)
    : type_(type, -1) {
  if (comes_as_numbers(type_.column_type())) return;
  refuse(ERRCODE_DATATYPE_MISMATCH,
         std::string(argument) + " \"" + expression.c_str() + "\" has type " +
             call([=] { return format_type_be(type); }) + ", which is not a number, date or time",
         type_.oid() == BOOLOID
             ? "Cast it, as in x::int, or use pdr_audit."
             : "Cast text that holds numbers, as in x::numeric, or use pdr_audit.");
}

double NumberReader::operator()(Datum datum) const {
  double x = type_.number(datum);
  if (type_.column_type() == ColumnType::date) x = x * SECS_PER_DAY + kStartOf2000;
  if (type_.column_type() == ColumnType::timestamp) x += kStartOf2000;
  return Column::entry(x);
}

void NumberReader::adapt(Rules& rules) const {
  rules.type =
      type_.column_type() == ColumnType::date ? ColumnType::timestamp : type_.column_type();
  if (type() == FLOAT4OID) add_real_placeholders(rules);
}

}  // namespace pdr::pg
