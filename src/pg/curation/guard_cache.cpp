// Keeps a backend's guarded watches from one statement to the next, until anything that they were
// made from may have changed. A change to pdr_watches is announced like a change to its definition.
#include <set>

#include "pg/curation/guarded_watch.hpp"
#include "pg/runtime/query.hpp"

extern "C" {
#include <catalog/partition.h>
#include <catalog/pg_class.h>
#include <catalog/pg_inherits.h>
#include <commands/trigger.h>
#include <utils/guc.h>
#include <utils/inval.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
#include <utils/syscache.h>
}

namespace pdr::pg {
namespace {

struct {
  MemoryContext memory = nullptr;
  bool is_stale = false;
  std::set<Oid> relations;  // those whose changes matter
  std::map<std::string, GuardedWatch*, std::less<>> by_name;
  std::map<std::pair<const GuardedWatch*, Oid>, bool> guards;  // whether it guards that relation
} cache;

void listen_for_changes() {
  CacheRegisterRelcacheCallback(
      [](Datum, Oid relation) {
        if (relation == InvalidOid || cache.relations.contains(relation)) cache.is_stale = true;
      },
      0);
  for (const auto catalog : {PROCOID, OPEROID, NAMESPACEOID, AUTHOID, AUTHMEMROLEMEM}) {
    CacheRegisterSyscacheCallback(
        catalog, [](Datum, auto, uint32) { cache.is_stale = true; }, 0);
  }
}

bool is_full() {
  const double kilobytes =
      std::strtod(GetConfigOption("pdr.model_cache_size", false, false), nullptr);
  return static_cast<double>(MemoryContextMemAllocated(cache.memory, false)) > 1024 * kilobytes;
}

void renew_if_stale() {
  call([] {
    static bool listening = false;
    if (!std::exchange(listening, true)) listen_for_changes();
    AcceptInvalidationMessages();
    if (cache.memory != nullptr && !cache.is_stale && !is_full()) return;
    MemoryContext fresh =
        AllocSetContextCreate(TopMemoryContext, "pdr guards", ALLOCSET_DEFAULT_SIZES);
    // A statement further out may still be using the old ones.
    if (cache.memory != nullptr) MemoryContextSetParent(cache.memory, TopTransactionContext);
    cache = {};
    cache.memory = fresh;
  });
}

Oid owner_of(Oid relation) {
  HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
  if (!HeapTupleIsValid(tuple)) elog(ERROR, "cache lookup failed for relation %u", relation);
  const Oid owner = reinterpret_cast<Form_pg_class>(GETSTRUCT(tuple))->relowner;
  ReleaseSysCache(tuple);
  return owner;
}

GuardedWatch* read_guarded_watch(FunctionCallInfo fcinfo, const char* name) {
  const Oid table = call(
      [=] { return get_relname_relid("pdr_watches", get_func_namespace(fcinfo->flinfo->fn_oid)); });
  cache.relations.insert(table);
  const Oid tables_owner = call([=] { return owner_of(table); });
  const std::string schema = own_schema(fcinfo);
  const AsRole as_owner(tables_owner);
  const std::optional<Watch> watch = Watch::find(schema, name);
  if (!watch || watch->action == Action::off) return nullptr;
  const MemoryScope scope(cache.memory);
  return new GuardedWatch(*watch, schema, tables_owner);
}

// Anyone can put the trigger on a table of their own, or give a new watch the name in a trigger
// that was left behind.
bool guards(const Watch& watch, Relation relation) {
  const Oid source = watch.spec.source;
  const Oid target = RelationGetRelid(relation);
  cache.relations.insert({source, target});
  return target == source || call([&] {
           return relation->rd_rel->relispartition
                      ? list_member_oid(get_partition_ancestors(target), source)
                      : list_member_oid(find_all_inheritors(source, NoLock, nullptr), target);
         });
}

}  // namespace

GuardedWatch* GuardedWatch::find(FunctionCallInfo fcinfo, const char* name, Relation relation) {
  renew_if_stale();
  auto named = cache.by_name.find(name);
  if (named == cache.by_name.end())
    named = cache.by_name.emplace(name, read_guarded_watch(fcinfo, name)).first;
  GuardedWatch* guarded = named->second;
  if (guarded == nullptr) return nullptr;
  const std::pair<const GuardedWatch*, Oid> pair(guarded, RelationGetRelid(relation));
  if (!cache.guards.contains(pair)) cache.guards.emplace(pair, guards(guarded->watch(), relation));
  return cache.guards[pair] ? guarded : nullptr;
}

PDR_FUNCTION(pdr_watches_changed) {
  if (!CALLED_AS_TRIGGER(fcinfo)) {
    refuse(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED, "this is a trigger function",
           "It serves pdr_watches.");
  }
  call([=] {
    CacheInvalidateRelcache(reinterpret_cast<TriggerData*>(fcinfo->context)->tg_relation);
  });
  PG_RETURN_POINTER(nullptr);
}

}  // namespace pdr::pg
