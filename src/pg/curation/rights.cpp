#include "pg/curation/rights.hpp"

#include "pg/runtime/query.hpp"

extern "C" {
#include <access/tableam.h>
#include <utils/acl.h>
#include <utils/rel.h>
#include <utils/rls.h>
#include <utils/snapmgr.h>
#include <utils/syscache.h>
}

namespace pdr::pg {
namespace {

bool may_select(Oid role, Oid source, const Bitmapset* columns) {
  return call([=] {
    if (pg_class_aclcheck(source, role, ACL_SELECT) == ACLCHECK_OK) return true;
    for (int i = -1; (i = bms_next_member(columns, i)) >= 0;) {
      const auto column = static_cast<AttrNumber>(i + FirstLowInvalidHeapAttributeNumber);
      if (column == 0 || pg_attribute_aclcheck(source, column, role, ACL_SELECT) != ACLCHECK_OK) {
        return false;
      }
    }
    return true;
  });
}

}  // namespace

bool is_restricted(Oid role, Oid source) {
  return call([=] { return check_enable_rls(source, role, true) == RLS_ENABLED; });
}

bool may_read_every_row(Oid role, Oid source, const Bitmapset* columns) {
  return !is_restricted(role, source) && may_select(role, source, columns);
}

bool owner_may_trigger(const Watch& watch) {
  return call([&] {
    return SearchSysCacheExists1(AUTHOID, ObjectIdGetDatum(watch.owner)) &&
           pg_class_aclcheck(watch.spec.source, watch.owner, ACL_TRIGGER) == ACLCHECK_OK;
  });
}

bool owner_may_read(const Watch& watch, const Expressions& expressions) {
  const Oid source = watch.spec.source;
  if (is_restricted(watch.owner, source)) {  // owner_sees() reads system columns
    return call([&] { return pg_class_aclcheck(source, watch.owner, ACL_SELECT) == ACLCHECK_OK; });
  }
  return may_select(watch.owner, source, expressions.key_columns) &&
         may_select(watch.owner, source, expressions.columns);
}

bool owner_sees(const Watch& watch, Relation relation, ItemPointerData row) {
  if (relation->rd_rel->relkind != RELKIND_RELATION) return false;  // a foreign row has no address
  call([&] {
    // Another trigger may have updated it since.
    TableScanDesc scan = table_beginscan_tid(relation, SnapshotSelf);
    table_tuple_get_latest_tid(scan, &row);
    table_endscan(scan);
    CommandCounterIncrement();
  });
  bool seen = false;
  const std::string source = watch.spec.source_name();
  const AsAuthor author(watch);
  run_kept("SELECT FROM " + source +
               " WHERE ctid OPERATOR(pg_catalog.=) $1 AND tableoid OPERATOR(pg_catalog.=) $2",
           {{TIDOID, field(PointerGetDatum(&row))},
            {OIDOID, field(ObjectIdGetDatum(RelationGetRelid(relation)))}},
           [&](const TupleTableSlot& /*row*/) { seen = true; });
  return seen;
}

}  // namespace pdr::pg
