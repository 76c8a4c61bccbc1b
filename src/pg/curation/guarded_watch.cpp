#include "pg/curation/guarded_watch.hpp"

#include "pg/curation/fields.hpp"
#include "pg/model/stored.hpp"
#include "pg/runtime/query.hpp"

extern "C" {
#include <utils/rel.h>
}

namespace pdr::pg {

GuardedWatch::GuardedWatch(Watch watch, const std::string& schema, Oid tables_owner)
    : watch_(std::move(watch)), schema_(schema), tables_owner_(tables_owner) {}

bool GuardedWatch::has_parsed(Relation relation) const {
  return parsed_.contains(RelationGetRelid(relation));
}

const Expressions& GuardedWatch::expressions(Relation relation, MemoryContext statement) {
  if (has_parsed(relation)) return *parsed_.at(RelationGetRelid(relation));
  // Failures repeat with every statement, so what they allocate must not stay.
  MemoryContext memory = call([] {
    return AllocSetContextCreate(CurrentMemoryContext, "pdr expressions", ALLOCSET_SMALL_SIZES);
  });
  const MemoryScope own(memory);
  auto* parsed = new Expressions(watch_, relation);
  MemoryContextSetParent(memory, parsed->uses_types ? statement : memory_);
  const MemoryScope scope(memory_);
  parsed->value.adapt(watch_.spec.rules);
  if (!parsed->uses_types) parsed_[RelationGetRelid(relation)] = parsed;
  return *parsed;
}

std::unique_ptr<Judge> GuardedWatch::load(const char* condition,
                                          std::optional<std::string_view> group) {
  std::unique_ptr<Judge> judge;
  const AsRole as_owner(tables_owner_);
  run_kept("SELECT model, model2d FROM " + std::string(schema_) +
               ".pdr_watch_models WHERE watch_id OPERATOR(pg_catalog.=) $1 AND " + condition,
           {{INT4OID, field(Int32GetDatum(watch_.id))}, text_parameter(group)},
           [&](const TupleTableSlot& row) {
             const int column = watch_.spec.rules.has_given ? 1 : 0;
             if (row.tts_isnull[column]) return;
             const Detoasted model(row.tts_values[column]);
             const MemoryScope scope(memory_);
             judge = open_judge(model.bytes(), watch_.spec.rules);
           });
  return judge;
}

Judge* GuardedWatch::judge_of(std::string_view group) {
  if (const auto known = groups_.find(group)) return judges_[*known].get();
  const auto name = group_or_null(group);
  auto judge = load(name ? "grp OPERATOR(pg_catalog.=) $2" : "grp IS NULL AND NOT whole", name);
  const MemoryScope scope(memory_);
  judges_.resize(groups_.size() + 1);
  return (judges_[groups_.add(group)] = std::move(judge)).get();
}

std::optional<GuardedWatch::Opinion> GuardedWatch::consider(const Entry& entry) {
  const Rules& rules = watch_.spec.rules;
  const bool grouped = watch_.spec.group_by.has_value();
  Judge* judge = grouped ? judge_of(entry.group) : nullptr;
  Basis basis = Basis::its_group;
  if (judge == nullptr) {
    if (!whole_) {
      whole_ = load("grp IS NULL AND whole", std::nullopt);
      has_model_ = whole_ != nullptr;
      const MemoryScope scope(memory_);
      if (!has_model_) whole_ = make_judge({}, {}, rules);
    }
    judge = whole_.get();
    if (grouped) basis = Basis::whole_column;
    if (!has_model_) basis = Basis::no_model;
  }
  const MemoryScope scope(memory_);
  if (basis == Basis::its_group && judge->passes(entry.reading) && judge->can_judge() &&
      !rules.is_placeholder(entry.reading.value)) {
    return std::nullopt;
  }
  const Judgement found = judge->judge(entry.reading, rules);
  return Opinion{found, &judge->usual(entry.reading), basis};
}

bool GuardedWatch::is_genuine(std::string_view key, double value) {
  bool genuine = false;
  const AsRole as_owner(tables_owner_);
  run_kept("SELECT verdict FROM " + std::string(schema_) +
               ".pdr_reviews WHERE watch OPERATOR(pg_catalog.=) $1 AND key OPERATOR(pg_catalog.=) "
               "$2 AND owner OPERATOR(pg_catalog.=) $3 AND value OPERATOR(pg_catalog.=) $4 "
               "ORDER BY id DESC LIMIT 1",
           {text_parameter(watch_.name),
            text_parameter(key),
            {OIDOID, field(ObjectIdGetDatum(watch_.owner))},
            {FLOAT8OID, value_field(value)}},
           [&](const TupleTableSlot& row) { genuine = bytes_of(row.tts_values[0]) == "genuine"; });
  return genuine;
}

void GuardedWatch::record(std::string_view key, const Entry& entry, const Opinion& opinion) {
  const auto& [found, usual, basis] = opinion;
  const ReportSpec& spec = watch_.spec;
  const AsRole as_owner(tables_owner_);
  run_kept("INSERT INTO " + std::string(schema_) +
               ".pdr_watch_intake (watch_id, key, grp, value, reason, side, rank, mpr50, mpr95, "
               "suggestion, distance, given) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, "
               "$12)",
           {{INT4OID, field(Int32GetDatum(watch_.id))},
            text_parameter(key),
            text_parameter(spec.group_by ? group_or_null(entry.group) : std::nullopt),
            {FLOAT8OID, value_field(entry.reading.value)},
            text_parameter(reason_text(found, spec.rules, basis)),
            {TEXTOID, side_field(found.side)},
            {FLOAT8OID, float_field(found.rank)},
            {NUMMULTIRANGEOID, ranges_field(usual->mpr50)},
            {NUMMULTIRANGEOID, ranges_field(usual->mpr95)},
            {FLOAT8OID, float_field(found.suggestion)},
            {FLOAT8OID, float_field(found.distance)},
            {FLOAT8OID, given_field(entry.reading, spec.rules)}},
           nullptr);
}

}  // namespace pdr::pg
