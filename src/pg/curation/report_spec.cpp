#include "pg/curation/report_spec.hpp"

#include "core/fit/column.hpp"
#include "pg/runtime/user_sql.hpp"

extern "C" {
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
  rules.set_placeholders(missing);
  return rules;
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
    : type_(call([=] { return getBaseType(type); })) {
  for (const Oid number : {FLOAT8OID, FLOAT4OID, INT2OID, INT4OID, INT8OID, NUMERICOID}) {
    if (type_ == number) return;
  }
  refuse(ERRCODE_DATATYPE_MISMATCH,
         std::string(argument) + " \"" + expression.c_str() + "\" has type " +
             call([=] { return format_type_be(type); }) + ", which is not a number",
         "Cast it, as in x::float8 or extract(epoch FROM x).");
}

double NumberReader::operator()(Datum datum) const {
  return Column::entry(number_in(type_, datum) + 0.0);
}

}  // namespace pdr::pg
