#include "pg/runtime/user_sql.hpp"

extern "C" {
#include <parser/analyze.h>
#include <parser/parser.h>
#include <utils/lsyscache.h>
}

namespace pdr::pg {

std::string relation_name(Oid relation) {
  const char* name = call([=]() -> const char* {
    const char* own = get_rel_name(relation);
    if (own == nullptr) return nullptr;
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)), own);
  });
  if (name != nullptr) return name;
  refuse(ERRCODE_UNDEFINED_TABLE, "relation " + std::to_string(relation) + " does not exist",
         "Give a table or a view.");
}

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

Query* analysed(const std::string& sql) {
  return call([&] {
    ParseState* state = make_parsestate(nullptr);
    state->p_sourcetext = sql.c_str();
    ErrorContextCallback context{error_context_stack, [](void*) { errposition(0); }, nullptr};
    error_context_stack = &context;
    Query* query = transformTopLevelStmt(
        state, linitial_node(RawStmt, raw_parser(sql.c_str(), RAW_PARSE_DEFAULT)));
    error_context_stack = context.previous;
    return query;
  });
}

}  // namespace pdr::pg
