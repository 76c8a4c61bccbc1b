#include "pg/audit/source.hpp"

#include <algorithm>

#include "pg/runtime/local_settings.hpp"
#include "pg/runtime/user_sql.hpp"

extern "C" {
#include <access/relation.h>
#include <access/sysattr.h>
#include <catalog/pg_constraint.h>
#include <catalog/pg_inherits.h>
#include <optimizer/optimizer.h>
#include <utils/acl.h>
#include <utils/array.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

namespace pdr::pg {
namespace {

std::vector<HostString> texts_in(NullableDatum array, const std::string& argument) {
  Datum* elements = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  if (!array.isnull) {
    call([&] {
      deconstruct_array(DatumGetArrayTypeP(array.value), TEXTOID, -1, false, TYPALIGN_INT,
                        &elements, &nulls, &count);
    });
  }
  if (count > MaxHeapAttributeNumber) {
    refuse(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
           argument + " has " + std::to_string(count) + " elements, more than the limit of " +
               std::to_string(MaxHeapAttributeNumber),
           "Audit a part of them at a time.");
  }
  std::vector<HostString> texts;
  for (int i = 0; i < count; ++i) {
    if (nulls[i]) {
      refuse(ERRCODE_NULL_VALUE_NOT_ALLOWED, argument + " holds a NULL", "Leave that element out.");
    }
    if (const HostString text(bytes_of(elements[i])); std::ranges::count(texts, text) == 0) {
      texts.push_back(text);
    }
    poll();
  }
  return texts;
}

// The relation stays locked, so that its columns cannot change between the passes.
std::vector<AttrNumber> columns_of(Oid relation) {
  Relation opened = call([=] { return relation_open(relation, AccessShareLock); });
  std::vector<AttrNumber> columns;
  for (int i = 0; i < opened->rd_att->natts; ++i) {
    const auto* column = TupleDescAttr(opened->rd_att, i);
    if (!column->attisdropped) columns.push_back(column->attnum);
  }
  call([=] { relation_close(opened, NoLock); });
  return columns;
}

// In the order of the constraint.
std::vector<AttrNumber> primary_key_of(Oid relation) {
  const auto* index = call([=]() -> const int2vector* {
    Oid constraint = InvalidOid;
    if (get_primary_key_attnos(relation, true, &constraint) == nullptr) return nullptr;
    Relation opened = relation_open(get_constraint_index(constraint), AccessShareLock);
    const int2vector* key = buildint2vector(opened->rd_index->indkey.values,
                                            IndexRelationGetNumberOfKeyAttributes(opened));
    relation_close(opened, AccessShareLock);
    return key;
  });
  if (index == nullptr) return {};
  return {index->values, index->values + index->dim1};
}

// The column that an expression is no more than, if any.
AttrNumber column_in(const Node* tree) {
  return IsA(tree, Var) ? reinterpret_cast<const Var*>(tree)->varattno : InvalidAttrNumber;
}

std::vector<AttrNumber> columns_used_by(const Term& term) {
  if (term.tree == nullptr) return {term.column};
  const List* vars = call([&] { return pull_var_clause(term.tree, PVC_RECURSE_WINDOWFUNCS); });
  std::vector<AttrNumber> columns;
  for (int i = 0; i < list_length(vars); ++i) {
    const AttrNumber column = column_in(static_cast<const Node*>(list_nth(vars, i)));
    if (column > 0 && std::ranges::count(columns, column) == 0) columns.push_back(column);
  }
  return columns;
}

bool has(const std::vector<Term>& terms, const Term& term) {
  return std::ranges::count(terms, term.sql, &Term::sql) > 0;
}

}  // namespace

Source::Source(const NullableDatum* arguments)
    : relation(DatumGetObjectId(required(arguments[0], "source"))), name(relation_name(relation)) {
  analysed("SELECT FROM " + name);  // refuses an index, and a schema that the role may not use
  std::vector<Term> all;
  for (const AttrNumber column : columns_of(relation)) all.push_back(column_term(column));
  choose_key(arguments[1], all);
  choose_columns(arguments[2], arguments[3], all);
  for (const HostString& text : texts_in(arguments[4], "rules")) {
    const Term& rule = rules.emplace_back(term_for(text));
    if (rule.type.oid() == BOOLOID) continue;
    refuse(ERRCODE_DATATYPE_MISMATCH,
           "rule \"" + std::string(text) + "\" has type " + rule.type.name() + ", not boolean",
           "Give a condition that every row must meet, such as 'low <= high'.");
  }
  lay_out(all);
}

Term Source::column_term(AttrNumber column) const {
  Oid type = InvalidOid;
  int32 modifier = -1;
  const char* own = nullptr;
  const char* sql = call([&] {
    Oid collation = InvalidOid;
    get_atttypetypmodcoll(relation, column, &type, &modifier, &collation);
    own = get_attname(relation, column, false);
    return quote_identifier(own);
  });
  return {own, sql, column, nullptr, {type, modifier}};
}

Term Source::term_for(const HostString& text) const {
  poll();
  const std::string sql = bracketed(relation, text);
  const Query* query = analysed("SELECT " + sql + " FROM " + name);
  const auto* targets = query->targetList;
  if (query->hasAggs || query->hasTargetSRFs || targets == NIL ||
      (list_length(targets) > 1 && !lsecond_node(TargetEntry, targets)->resjunk)) {
    refuse(ERRCODE_INVALID_PARAMETER_VALUE,
           "\"" + std::string(text) + "\" does not give one value for each row",
           "Give a column, or an expression without aggregates and sets.");
  }
  auto* tree = reinterpret_cast<Node*>(linitial_node(TargetEntry, targets)->expr);
  if (const AttrNumber column = column_in(tree)) return column_term(column);
  const auto [type, modifier] = call([=] { return std::pair(exprType(tree), exprTypmod(tree)); });
  return {text, sql, InvalidAttrNumber, tree, {type, modifier}};
}

bool Source::may_read(AttrNumber column) const {
  return call([&] {
    return pg_class_aclcheck(relation, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
           pg_attribute_aclcheck(relation, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
  });
}

void Source::choose_key(NullableDatum given, const std::vector<Term>& all) {
  const char kind = call([this] { return get_rel_relkind(relation); });
  const bool has_children = call([this] {
    return has_subclass(relation) && find_inheritance_children(relation, NoLock) != NIL;
  });
  std::vector<AttrNumber> parts;
  if (!given.isnull) {
    Term term = term_for(HostString(bytes_of(given.value)));
    if (term.tree != nullptr && IsA(term.tree, RowExpr)) {
      const List* fields = castNode(RowExpr, term.tree)->args;
      for (int i = 0; i < list_length(fields); ++i) {
        parts.push_back(column_in(static_cast<const Node*>(list_nth(fields, i))));
      }
    }
    if (parts.size() < 2 || std::ranges::count(parts, InvalidAttrNumber) > 0) {
      parts.clear();
      if (term.tree != nullptr) {
        const HostString as_text(term.sql + "::pg_catalog.text");
        term = {term.name,
                std::string(as_text),
                InvalidAttrNumber,
                term_for(as_text).tree,
                {TEXTOID, -1}};
      }
      key.push_back(term);
    }
  } else if (kind == RELKIND_PARTITIONED_TABLE || !has_children) {  // a key is not inherited
    parts = primary_key_of(relation);
    if (!std::ranges::all_of(parts, [this](AttrNumber part) { return may_read(part); })) {
      parts.clear();
    }
  }
  for (const AttrNumber part : parts) key.push_back(column_term(part));

  const bool has_addresses =
      kind == RELKIND_RELATION || kind == RELKIND_MATVIEW || kind == RELKIND_PARTITIONED_TABLE;
  if (key.empty() && has_addresses && may_read(SelfItemPointerAttributeNumber)) {
    if (has_children) key.push_back(term_for("tableoid::pg_catalog.regclass"));
    key.push_back(column_term(SelfItemPointerAttributeNumber));
  }
  if (std::ranges::count(key, SelfItemPointerAttributeNumber, &Term::column) > 0) {
    key_kind = KeyKind::address;
  } else if (key.empty()) {
    key_kind = KeyKind::whole_row;
    std::ranges::copy_if(all, std::back_inserter(key), [this](const Term& term) {
      const bool is_small =
          term.type.column_type() != ColumnType::skipped || term.type.length() > 0;
      return is_small && may_read(term.column);
    });
  }
}

void Source::choose_columns(NullableDatum named, NullableDatum excluded,
                            const std::vector<Term>& all) {
  std::vector<Term> chosen = named.isnull ? all : std::vector<Term>();
  for (const HostString& text : texts_in(named, "columns")) {
    if (Term term = term_for(text); !has(chosen, term)) chosen.push_back(std::move(term));
  }
  std::vector<Term> unwanted;
  for (const HostString& text : texts_in(excluded, "exclude")) {
    const Term& term = unwanted.emplace_back(term_for(text));
    if (term.tree == nullptr || has(chosen, term)) continue;
    refuse(ERRCODE_UNDEFINED_COLUMN,
           "exclude names \"" + std::string(text) + "\", which is not a column of " + name,
           "Give each column's name as it is spelt, without quotes.");
  }
  const auto why_skipped = [&](const Term& term) -> std::string {
    if (has(unwanted, term)) return "excluded";
    if (named.isnull && key_kind == KeyKind::unique && has(key, term)) return "the key";
    if (named.isnull && !may_read(term.column)) return "the role may not read it";
    const bool is_known = term.type.column_type() != ColumnType::skipped;
    return is_known ? "" : "type " + term.type.name() + " is not audited";
  };
  const auto audited = static_cast<std::size_t>(
      std::ranges::count_if(chosen, [&](const Term& term) { return why_skipped(term).empty(); }));
  if (audited > kMostColumns) {
    refuse(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
           name + " has " + std::to_string(audited) + " columns to audit, more than the limit of " +
               std::to_string(kMostColumns),
           "Choose some of them with columns or exclude.");
  }
  std::size_t room = kMostColumns - audited;  // to say why others were skipped
  for (const Term& term : chosen) {
    const std::string why = why_skipped(term);
    if (!why.empty() && room == 0) continue;
    room -= why.empty() ? 0 : 1;
    columns.push_back(term);
    ColumnSpec& spec = specs.emplace_back();
    spec.name = term.name;
    spec.type = why.empty() ? term.type.column_type() : ColumnType::skipped;
    spec.type_name = term.type.name();
    spec.why_skipped = why;
    spec.was_named = !named.isnull;
  }
}

void Source::lay_out(const std::vector<Term>& all) {
  // PostgreSQL hands on a table's rows as they are stored, without taking them apart, only if the
  // query selects every column in order and nothing else.
  const auto is_column = [](const Term& term) { return term.column > 0; };
  const char kind = call([this] { return get_rel_relkind(relation); });
  const bool as_stored =
      (kind == RELKIND_RELATION || kind == RELKIND_MATVIEW) && rules.empty() && !all.empty() &&
      static_cast<std::size_t>(all.back().column) == all.size() &&
      std::ranges::all_of(key, is_column) && std::ranges::all_of(columns, is_column) &&
      std::ranges::all_of(all, [this](const Term& term) { return may_read(term.column); });
  std::vector<std::string> selected;
  for (std::size_t i = 0; as_stored && i < all.size(); ++i) selected.push_back(all[i].sql);
  const auto field_for = [&](const Term& term) {
    const auto place = static_cast<int>(std::ranges::find(selected, term.sql) - selected.begin());
    if (place == std::ssize(selected)) selected.push_back(term.sql);
    width_ = std::max(width_, place + 1);
    return RowField{place, term.type};
  };

  for (const Term& part : key) layout.key.push_back(field_for(part));
  layout.key_is_whole_row = key_kind == KeyKind::whole_row;
  key_width_ = width_;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    auto& field = layout.columns.emplace_back();
    if (specs[i].type != ColumnType::skipped) field = field_for(columns[i]);
  }
  for (const Term& rule : rules) {
    RowLayout::PlacedRule& placed = layout.rules.emplace_back(RowLayout::PlacedRule());
    placed.rule.text = rule.name;
    placed.place = field_for(rule).place;
    for (const AttrNumber column : columns_used_by(rule)) {
      const Term used = column_term(column);
      placed.rule.columns.push_back(used.name);
      if (placed.rule.columns.size() == 1 && used.type.column_type() != ColumnType::skipped) {
        placed.first_column = field_for(used);
      }
    }
  }
  query_ = "SELECT";
  for (std::size_t i = 0; i < selected.size(); ++i) query_ += (i > 0 ? ", " : " ") + selected[i];
  query_ += " FROM " + name;
}

void Source::scan(bool key_first, const RowVisitor& visit) const {
  LocalSettings settings;
  settings.set("jit", "off");  // compiling cannot be cancelled, and gains nothing here
  const auto check_types = [this](TupleDesc result) {
    const auto check = [&](const RowField& field) {
      if (CellType(TupleDescAttr(result, field.place)->atttypid, -1).oid() == field.type.oid()) {
        return;
      }
      refuse(ERRCODE_DATATYPE_MISMATCH, "an expression on " + name + " changed its type",
             "Try again once its functions have stopped changing.");
    };
    std::ranges::for_each(layout.key, check);
    for (const auto& field : layout.columns) {
      if (field) check(*field);
    }
  };
  pg::scan(query_, check_types, visit, key_first ? key_width_ : width_);
}

}  // namespace pdr::pg
