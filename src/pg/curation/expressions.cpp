#include "pg/curation/expressions.hpp"

#include "pg/runtime/query.hpp"
#include "pg/runtime/user_sql.hpp"

extern "C" {
#include <access/table.h>
#include <access/transam.h>
#include <catalog/partition.h>
#include <executor/executor.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <rewrite/rewriteHandler.h>
#include <utils/rel.h>
}

namespace pdr::pg {
namespace {

bool runs_user_code(Node* node, void* /*context*/) {
  if (node == nullptr) return false;
  const auto is_users = [](Oid function, void* /*context*/) {
    return function >= FirstNormalObjectId;
  };
  return IsA(node, CoerceToDomain) || check_functions_in_node(node, is_users, nullptr) ||
         any_child(node, runs_user_code);
}

bool uses_user_type(Node* node, void* /*context*/) {
  if (node == nullptr) return false;
  const bool names_type = IsA(node, CoerceToDomain) || IsA(node, CoerceViaIO) || IsA(node, Const) ||
                          IsA(node, RelabelType) || IsA(node, RowExpr) || IsA(node, ArrayExpr);
  return IsA(node, FieldSelect) || (names_type && exprType(node) >= FirstNormalObjectId) ||
         any_child(node, uses_user_type);
}

bool is_plain(const Expr* tree) {
  while (IsA(tree, RelabelType)) tree = reinterpret_cast<const RelabelType*>(tree)->arg;
  return IsA(tree, Var) || IsA(tree, Const);
}

}  // namespace

Expressions::Expressions(const Watch& watch, Relation relation) {
  const ReportSpec& spec = watch.spec;
  const AsAuthor author(watch);
  const Query* query = analysed(spec.query());
  if (query->hasSubLinks || query->hasAggs || query->hasWindowFuncs || query->hasTargetSRFs ||
      list_length(query->targetList) != static_cast<int>(trees.size())) {
    refuse(ERRCODE_FEATURE_NOT_SUPPORTED,
           "a guard cannot compute a subquery, an aggregate, a window or a set from one row",
           "Put a subquery in a function, and watch that.");
  }
  call([&] {
    Relation source = table_open(spec.source, AccessShareLock);
    for (std::size_t i = 0; i < trees.size(); ++i) {
      Node* tree = reinterpret_cast<Node*>(list_nth_node(TargetEntry, query->targetList, i)->expr);
      pull_varattnos(tree, 1, i == ReportSpec::kKey ? &key_columns : &columns);
      if (source != relation) {
        tree = static_cast<Node*>(
            linitial(map_partition_varattnos(lappend(NIL, tree), 1, relation, source)));
      }
#if PG_VERSION_NUM >= 180000
      tree = expand_generated_columns_in_expr(tree, relation, 1);
#endif
      is_pure[i] = !contain_mutable_functions(tree) && !runs_user_code(tree, nullptr);
      trees[i] = expression_planner(reinterpret_cast<Expr*>(tree));
      uses_types = uses_types || uses_user_type(tree, nullptr) ||
                   uses_user_type(reinterpret_cast<Node*>(trees[i]), nullptr);  // once inlined
      may_fail = may_fail || !is_plain(trees[i]);
    }
    table_close(source, NoLock);
  });
  const auto type_of = [this](int i) {
    return call([&] { return exprType(reinterpret_cast<Node*>(trees[i])); });
  };
  value = NumberReader(type_of(ReportSpec::kValue), "value", spec.value);
  if (spec.given) given = NumberReader(type_of(ReportSpec::kGiven), "given", *spec.given);
}

Evaluator::Evaluator(const Watch& watch, const Expressions& expressions)
    : watch_(watch), expressions_(expressions), context_(call(CreateStandaloneExprContext)) {}

bool Evaluator::is_pure() const {
  const auto& pure = expressions_.is_pure;
  return pure[ReportSpec::kValue] && pure[ReportSpec::kGroup] && pure[ReportSpec::kGiven];
}

NullableDatum Evaluator::evaluate(ReportSpec::Column column, TupleTableSlot* row) {
  NullableDatum result{};
  Expr* tree = expressions_.trees[column];
  context_->ecxt_scantuple = row;
  if (!expressions_.is_pure[column]) {
    // Prepared anew for each row, as what a function keeps may not outlive a subtransaction.
    const AsAuthor author(watch_);
    call([&] {
      MemoryContext outer = MemoryContextSwitchTo(row_memory());
      result.value = ExecEvalExpr(ExecInitExpr(tree, nullptr), context_, &result.isnull);
      MemoryContextSwitchTo(outer);
    });
    return result;
  }
  if (states_[column] == nullptr) {
    const AsRole author(watch_.owner);
    const MemoryScope scope(context_->ecxt_per_query_memory);
    states_[column] = call([=] { return ExecInitExpr(tree, nullptr); });
  }
  call(
      [&] { result.value = ExecEvalExprSwitchContext(states_[column], context_, &result.isnull); });
  return result;
}

Entry Evaluator::entry(TupleTableSlot* row) {
  const ReportSpec& spec = watch_.spec;
  const NullableDatum value = evaluate(ReportSpec::kValue, row);
  if (value.isnull) return {};
  Entry entry{true, {expressions_.value(value.value)}, {}};
  if (spec.given) {
    const NullableDatum given = evaluate(ReportSpec::kGiven, row);
    if (given.isnull) return {};
    entry.reading.given = expressions_.given(given.value);
  }
  if (spec.group_by) {
    const NullableDatum group = evaluate(ReportSpec::kGroup, row);
    entry.group = group.isnull ? kNullGroup : bytes_of(group.value);
  }
  return entry;
}

std::optional<std::string_view> Evaluator::key(TupleTableSlot* row) {
  const NullableDatum key = evaluate(ReportSpec::kKey, row);
  return key.isnull ? std::nullopt : std::optional(bytes_of(key.value));
}

}  // namespace pdr::pg
