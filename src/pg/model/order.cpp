// Comparing and hashing a pdr_model. The stored cut-offs are left out, since releases differ in
// them. A sort or an index calls these in memory that lasts, so they leave nothing behind.
#include "core/model/codec.hpp"
#include "pg/model/stored.hpp"

extern "C" {
#include <common/hashfn.h>
}

namespace pdr::pg {
namespace {

int compare(FunctionCallInfo fcinfo) {
  const Detoasted a(PG_GETARG_DATUM(0));
  const Detoasted b(PG_GETARG_DATUM(1));
  return substance_of(a.bytes()).compare(substance_of(b.bytes()));
}

}  // namespace

PDR_FUNCTION(pdr_model_cmp) { PG_RETURN_INT32(compare(fcinfo)); }
PDR_FUNCTION(pdr_model_eq) { PG_RETURN_BOOL(compare(fcinfo) == 0); }
PDR_FUNCTION(pdr_model_lt) { PG_RETURN_BOOL(compare(fcinfo) < 0); }
PDR_FUNCTION(pdr_model_le) { PG_RETURN_BOOL(compare(fcinfo) <= 0); }
PDR_FUNCTION(pdr_model_gt) { PG_RETURN_BOOL(compare(fcinfo) > 0); }
PDR_FUNCTION(pdr_model_ge) { PG_RETURN_BOOL(compare(fcinfo) >= 0); }

PDR_FUNCTION(pdr_model_hash) {
  const Detoasted model(PG_GETARG_DATUM(0));
  const std::string_view bytes = substance_of(model.bytes());
  return hash_any(reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
}

}  // namespace pdr::pg
