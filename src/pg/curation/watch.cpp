#include "pg/curation/watch.hpp"

#include <algorithm>
#include <array>

#include "pg/runtime/query.hpp"

extern "C" {
#include <executor/spi.h>
#include <utils/acl.h>
#include <utils/guc.h>
#include <utils/syscache.h>
}

namespace pdr::pg {
namespace {

constexpr std::array<std::string_view, 4> kActions = {"off", "warn", "record", "reject"};

Watch watch_in(const TupleTableSlot& row, std::string_view name) {
  constexpr int kOwn = 7;
  std::array<NullableDatum, 8> spec{};
  for (std::size_t i = 0; i < spec.size(); ++i) {
    spec[i] = {row.tts_values[kOwn + i], row.tts_isnull[kOwn + i]};
  }
  const Datum* own = row.tts_values;
  return {.id = DatumGetInt32(own[0]),
          .name = HostString(name),
          .owner = DatumGetObjectId(own[1]),
          .search_path = HostString(bytes_of(own[2])),
          .source_name = HostString(bytes_of(own[3])),
          .action =
              static_cast<Action>(std::ranges::find(kActions, bytes_of(own[4])) - kActions.begin()),
          .shows_figures = DatumGetBool(own[5]),
          .is_paused = DatumGetBool(own[6]),
          .spec = ReportSpec(spec.data())};
}

bool exists(int cache, Oid object) {
  return call([=] {
    return SearchSysCacheExists1(static_cast<SysCacheIdentifier>(cache), ObjectIdGetDatum(object));
  });
}

}  // namespace

std::optional<Watch> Watch::find(const std::string& schema, std::string_view name) {
  std::optional<Watch> found;
  run_kept(
      "SELECT id, owner, search_path, source_name, guard, show_figures, guard_paused, "
      "source, key, value, group_by, level, options, missing, given FROM " +
          schema + ".pdr_watches WHERE name OPERATOR(pg_catalog.=) $1",
      {text_parameter(name)}, [&](const TupleTableSlot& row) { found = watch_in(row, name); });
  return found;
}

Watch Watch::of_caller(FunctionCallInfo fcinfo) {
  const std::string name(bytes_of(PG_GETARG_DATUM(0)));
  std::optional<Watch> watch = find(own_schema(fcinfo), name);
  if (!watch || !call([&] { return has_privs_of_role(GetUserId(), watch->owner); })) {
    refuse(ERRCODE_UNDEFINED_OBJECT, "there is no watch \"" + name + "\" that this role may use",
           "The table pdr_watches lists those that it may.");
  }
  if (!exists(AUTHOID, watch->owner)) {
    refuse(ERRCODE_UNDEFINED_OBJECT, "the owner of watch \"" + name + "\" no longer exists",
           "Remove it with pdr_unwatch, or give it to another role with pdr_reassign.");
  }
  if (!exists(RELOID, watch->spec.source)) {
    refuse(ERRCODE_UNDEFINED_TABLE,
           "the source of watch \"" + name + "\", " + watch->source_name.c_str() + ", was dropped",
           "Call pdr_unwatch, and then pdr_watch with the same name. The verdicts are kept.");
  }
  return std::move(*watch);
}

AsRole::AsRole(Oid role) {
  GetUserIdAndSecContext(&outer_role_, &outer_context_);
  SetUserIdAndSecContext(
      role, outer_context_ | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
}

AsRole::~AsRole() { SetUserIdAndSecContext(outer_role_, outer_context_); }

AsAuthor::Settings::Settings() : level(NewGUCNestLevel()) {}

// This also undoes whatever the expressions set.
AsAuthor::Settings::~Settings() { AtEOXact_GUC(false, level); }

AsAuthor::AsAuthor(const Watch& watch) : role_(watch.owner) {
  const std::array<std::array<const char*, 2>, 7> settings = {{
      {"search_path", watch.search_path.c_str()},
      {"row_security", "on"},
      {"DateStyle", "ISO, MDY"},
      {"IntervalStyle", "postgres"},
      {"TimeZone", "UTC"},
      {"extra_float_digits", "1"},
      {"bytea_output", "hex"},
  }};
  call([&] {
    for (const auto& [name, value] : settings) {
      set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
    }
  });
}

// A procedure may commit only if it was not called from within a transaction or a function.
PDR_FUNCTION(pdr_may_commit) {
  static_cast<void>(fcinfo);
  PG_RETURN_BOOL(SPI_inside_nonatomic_context());
}

}  // namespace pdr::pg
