#include "pg/curation/report_spec.hpp"

#include "core/fit/column.hpp"

extern "C" {
#include <parser/parser.h>
#include <utils/array.h>
#include <utils/lsyscache.h>
}

namespace pdr::pg {
namespace {

Datum required(NullableDatum argument, const std::string& name) {
  if (!argument.isnull) return argument.value;
  refuse(ERRCODE_NULL_VALUE_NOT_ALLOWED, name + " must not be NULL", "Give a " + name + ".");
}

std::optional<HostString> text_or_null(NullableDatum argument) {
  if (argument.isnull) return std::nullopt;
  return HostString(bytes_of(argument.value));
}

// A column's exact name needs no quotes. Anything else must parse by itself, so that it cannot
// close our bracket and go on.
std::string bracketed(Oid source, const HostString& expression) {
  if (expression.find_first_not_of(" \t\r\n") == HostString::npos) {
    refuse(ERRCODE_INVALID_PARAMETER_VALUE, "an expression is empty",
           "Give a column's name, or an expression over the source's columns.");
  }
  const char* text = expression.c_str();
  const std::string checked = call([=] {
    if (get_attnum(source, text) != InvalidAttrNumber) return quote_identifier(text);
    ErrorContextCallback context{error_context_stack,
                                 [](void* parsed) {
                                   const int position = geterrposition();
                                   errposition(0);
                                   internalerrposition(position);
                                   internalerrquery(static_cast<const char*>(parsed));
                                 },
                                 const_cast<char*>(text)};
    error_context_stack = &context;
    raw_parser(text, RAW_PARSE_PLPGSQL_EXPR);
    error_context_stack = context.previous;
    return text;
  });
  return "(" + checked + (checked.find("--") == std::string::npos ? ")" : "\n)");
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

std::string ReportSpec::source_name() const {
  const char* name = call([this]() -> const char* {
    const char* relation = get_rel_name(source);
    if (relation == nullptr) return nullptr;
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(source)), relation);
  });
  if (name != nullptr) return name;
  refuse(ERRCODE_UNDEFINED_TABLE, "relation " + std::to_string(source) + " does not exist",
         "Give a table or a view.");
}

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

void refuse(int sqlstate, const std::string& message, const std::string& hint) {
  call([&] {
    ereport(ERROR, (errcode(sqlstate), errmsg("%s", message.c_str()), errhint("%s", hint.c_str())));
  });
  pg_unreachable();
}

}  // namespace pdr::pg
