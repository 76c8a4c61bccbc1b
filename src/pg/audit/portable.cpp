#include "pg/audit/portable.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "pg/runtime/local_settings.hpp"
#include "pg/runtime/user_sql.hpp"

extern "C" {
#include <access/htup_details.h>
#include <access/transam.h>
#include <catalog/namespace.h>
#include <catalog/pg_language.h>
#include <catalog/pg_proc.h>
#include <mb/pg_wchar.h>
#include <nodes/makefuncs.h>
#include <optimizer/clauses.h>
#include <optimizer/optimizer.h>
#include <parser/parse_collate.h>
#include <parser/parse_expr.h>
#include <parser/parse_type.h>
#include <parser/parser.h>
#include <utils/lsyscache.h>
#include <utils/ruleutils.h>
#include <utils/syscache.h>
#include <utils/typcache.h>
}

namespace pdr::pg {
namespace {

// All that follows, up to the two public functions, raises PostgreSQL's errors and so runs in
// call().

constexpr std::array kRawNodes = {
    T_A_ArrayExpr, T_A_Const,  T_A_Expr,     T_A_Indices,       T_A_Indirection, T_BoolExpr,
    T_BooleanTest, T_CaseExpr, T_CaseWhen,   T_CoalesceExpr,    T_CollateClause, T_ColumnRef,
    T_FuncCall,    T_List,     T_MinMaxExpr, T_NamedArgExpr,    T_NullTest,      T_RowExpr,
    T_String,      T_TypeCast, T_TypeName,   T_SQLValueFunction};

// Stable functions that read no more than the clock or the settings. So do all those that take a
// date or a time.
constexpr auto kHarmless = std::to_array<std::string_view>({"anytextcat",
                                                            "array_out",
                                                            "array_to_string",
                                                            "cash_in",
                                                            "cash_out",
                                                            "concat",
                                                            "concat_ws",
                                                            "date_in",
                                                            "enum_in",
                                                            "enum_out",
                                                            "format",
                                                            "interval_in",
                                                            "make_timestamptz",
                                                            "money",
                                                            "now",
                                                            "numeric",
                                                            "record_out",
                                                            "statement_timestamp",
                                                            "textanycat",
                                                            "time_in",
                                                            "timestamp_in",
                                                            "timestamptz_in",
                                                            "timetz_in",
                                                            "to_char",
                                                            "to_date",
                                                            "to_number",
                                                            "to_timestamp",
                                                            "transaction_timestamp"});

struct Compilation {
  TupleDesc row;
  const char* as_written;
  const char* lacking = nullptr;
};

[[noreturn]] void forbid(const Compilation& compilation, const char* what, const char* name = "") {
  ereport(
      ERROR,
      (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
       errmsg("a model cannot hold \"%s\", which uses %s%s", compilation.as_written, what, name),
       errhint("A model's expressions may use only the row and PostgreSQL's own functions of "
               "it. Compute anything else as a column of a view, and fit the view.")));
  pg_unreachable();
}

bool is_temporal(Oid type) {
  return type == DATEOID || type == TIMEOID || type == TIMETZOID || type == TIMESTAMPOID ||
         type == TIMESTAMPTZOID || type == INTERVALOID;
}

// Reading a constant of any other type could run a domain's constraints.
void check_type(const Compilation& compilation, Oid type) {
  const Oid element = type_is_array(type) ? get_element_type(type) : type;
  if (element < FirstNormalObjectId || type_is_enum(element)) return;
  forbid(compilation, "the type ", format_type_be(type));
}

void check_name(const Compilation& compilation, const char* what, List* name) {
  if (list_length(name) <= 1) return;
  if (list_length(name) == 2 && strcmp(strVal(linitial(name)), "pg_catalog") == 0) return;
  forbid(compilation, what, NameListToString(name));
}

// Analysis reads each constant as the type that its function takes, so names are checked before it.
bool check_raw(Node* node, void* context) {
  if (node == nullptr) return false;
  auto& compilation = *static_cast<Compilation*>(context);
  if (std::ranges::count(kRawNodes, nodeTag(node)) == 0) {
    forbid(compilation, IsA(node, SubLink) ? "a subquery" : "an unusual kind of expression");
  } else if (IsA(node, ColumnRef)) {
    List* fields = castNode(ColumnRef, node)->fields;
    if (list_length(fields) != 1 || !IsA(linitial(fields), String)) {
      forbid(compilation, "the whole row");
    }
    const char* name = strVal(linitial(fields));
    if (place_of_column(compilation.row, name) < 0) compilation.lacking = name;
  } else if (IsA(node, FuncCall)) {
    check_name(compilation, "the function ", castNode(FuncCall, node)->funcname);
  } else if (IsA(node, A_Expr)) {
    check_name(compilation, "the operator ", castNode(A_Expr, node)->name);
  } else if (IsA(node, TypeName)) {
    check_type(compilation, typenameTypeId(nullptr, castNode(TypeName, node)));
  }
  return raw_expression_tree_walker(node, as_walker(check_raw), context);
}

bool check_function(Oid function, void* context) {
  Oid* types = nullptr;
  int count = 0;
  get_func_signature(function, &types, &count);
  const std::span<const Oid> arguments(types, count);
  const char* name = get_func_name(function);
  const bool takes_time = std::ranges::any_of(arguments, is_temporal);
  const char volatility = func_volatile(function);
  const bool only_computes =
      volatility == PROVOLATILE_STABLE
          ? takes_time || std::ranges::count(kHarmless, std::string_view(name)) > 0
          : volatility == PROVOLATILE_IMMUTABLE &&
                (count == 0 || (types[0] != OIDOID && types[0] != REGCLASSOID));
  if (function < FirstNormalObjectId && only_computes) return false;
  forbid(*static_cast<Compilation*>(context), "the function ", name);
}

// A function written in SQL, such as the one behind an enum's ||, would find a user's casts.
void check_arguments(const Compilation& compilation, Oid function, List* arguments) {
  for (int i = 0; i < list_length(arguments); ++i) {
    const Oid type = exprType(static_cast<Node*>(list_nth(arguments, i)));
    if (type < FirstNormalObjectId) continue;
    HeapTuple row = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
    const Oid language = reinterpret_cast<Form_pg_proc>(GETSTRUCT(row))->prolang;
    ReleaseSysCache(row);
    if (language == INTERNALlanguageId) return;
    forbid(compilation, "an unwritten cast from ", format_type_be(type));
  }
}

// A cast can bring in a function that the text does not name, and planning would run it.
bool check_analysed(Node* node, void* context) {
  if (node == nullptr) return false;
  const auto& compilation = *static_cast<Compilation*>(context);
  if (IsA(node, CoerceToDomain)) forbid(compilation, "the type ", format_type_be(exprType(node)));
  if (IsA(node, SQLValueFunction) && !is_temporal(exprType(node))) {
    forbid(compilation, "a fact about the session");
  }
  check_functions_in_node(node, check_function, context);
  if (IsA(node, FuncExpr)) {
    check_arguments(compilation, castNode(FuncExpr, node)->funcid, castNode(FuncExpr, node)->args);
  } else if (IsA(node, OpExpr)) {
    check_arguments(compilation, castNode(OpExpr, node)->opfuncid, castNode(OpExpr, node)->args);
  }
  return any_child(node, check_analysed, context);
}

// A domain's values have met its constraints, and so are taken as its base type.
Node* column_for(ParseState* state, ColumnRef* reference) {
  const auto& compilation = *static_cast<Compilation*>(state->p_ref_hook_state);
  const int place = place_of_column(compilation.row, strVal(linitial(reference->fields)));
  if (place < 0) forbid(compilation, "an unusual kind of expression");
  const auto* column = TupleDescAttr(compilation.row, place);
  int32 modifier = column->atttypmod;
  const Oid type = getBaseTypeAndTypmod(column->atttypid, &modifier);
  check_type(compilation, type);
  return reinterpret_cast<Node*>(makeVar(1, place + 1, type, modifier, column->attcollation, 0));
}

Node* compile(const char* text, Compilation& compilation) {
  ErrorContextCallback context{error_context_stack,
                               [](void* as_written) {
                                 errposition(0);
                                 errcontext("the model's expression \"%s\"",
                                            static_cast<const char*>(as_written));
                               },
                               const_cast<char*>(compilation.as_written)};
  error_context_stack = &context;
  auto* select =
      castNode(SelectStmt, linitial_node(RawStmt, raw_parser(text, RAW_PARSE_PLPGSQL_EXPR))->stmt);
  if (list_length(select->targetList) != 1) forbid(compilation, "several values");
  Node* raw = linitial_node(ResTarget, select->targetList)->val;  // the rest is never looked at
  check_raw(raw, &compilation);
  Node* tree = nullptr;
  if (compilation.lacking == nullptr) {
    ParseState* state = make_parsestate(nullptr);
    state->p_pre_columnref_hook = column_for;
    state->p_ref_hook_state = &compilation;
    tree = transformExpr(state, raw, EXPR_KIND_CHECK_CONSTRAINT);  // no aggregates and no sets
    assign_expr_collations(state, tree);
    check_analysed(tree, &compilation);
  }
  error_context_stack = context.previous;
  return tree;
}

bool converts_by_text(Node* node, void* /*context*/) {
  return node != nullptr && (IsA(node, CoerceViaIO) || any_child(node, converts_by_text));
}

// How names are found, and how constants are written and read.
void fix_the_language(LocalSettings& settings) {
  for (const auto& [name, value] : {std::pair("search_path", "pg_catalog, pg_temp"),
                                    {"DateStyle", "ISO, MDY"},
                                    {"IntervalStyle", "postgres"},
                                    {"TimeZone", "UTC"},
                                    {"extra_float_digits", "1"},
                                    {"bytea_output", "hex"},
                                    {"lc_monetary", "C"},
                                    {"standard_conforming_strings", "on"},
                                    {"quote_all_identifiers", "off"},
                                    {"transform_null_equals", "off"},
                                    {"array_nulls", "on"}}) {
    settings.set(name, value);
  }
}

}  // namespace

int place_of_column(TupleDesc row, std::string_view name) {
  for (int place = 0; place < row->natts; ++place) {
    const auto* column = TupleDescAttr(row, place);
    if (!column->attisdropped && name == NameStr(column->attname)) return place;
  }
  return -1;
}

Portable make_portable(Oid relation, Node* tree, std::string_view as_written) {
  LocalSettings settings;
  fix_the_language(settings);
  const std::string written(as_written);
  bool depends_on_settings = false;
  const char* text = call([&] {
    Compilation compilation{lookup_rowtype_tupdesc_copy(get_rel_type_id(relation), -1),
                            written.c_str()};
    if (contain_window_function(tree)) forbid(compilation, "a window");
    const char* deparsed = deparse_expression(
        tree, deparse_context_for(get_rel_name(relation), relation), false, false);
    Node* again = compile(deparsed, compilation);
    if (again == nullptr) forbid(compilation, "the system column ", compilation.lacking);
    // Some output functions are marked immutable, and yet read settings.
    depends_on_settings = contain_mutable_functions(again) || converts_by_text(again, nullptr);
    return deparsed;
  });
  return {text, depends_on_settings};
}

Node* compile_portable(const HostString& text, TupleDesc row, std::string_view as_written,
                       std::string& lacking) {
  LocalSettings settings;
  fix_the_language(settings);
  const std::string written(as_written);
  Compilation compilation{row, written.c_str()};
  Node* tree = call([&] {
    pg_verifymbstr(text.data(), static_cast<int>(text.size()), false);
    return compile(text.c_str(), compilation);
  });
  if (tree == nullptr) lacking = compilation.lacking;
  return tree;
}

}  // namespace pdr::pg
