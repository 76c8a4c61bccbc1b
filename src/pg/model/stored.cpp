#include "pg/model/stored.hpp"

#include "pg/model/memo.hpp"

namespace pdr::pg {

Digest digest_of(char kind, Datum model, CallSite& site) {
  auto* value = reinterpret_cast<varlena*>(DatumGetPointer(model));
  if (!VARATT_IS_EXTERNAL(value) && !VARATT_IS_COMPRESSED(value)) {
    return digest_in(kind, {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)});
  }
  return Memo<Digest>::of(site).find_or_put(
      name_of(model), [=] { return digest_in(kind, Detoasted(model, kHeaderSize).bytes()); });
}

Detoasted::Detoasted(Datum model)
    : given_(model), value_(call([=] { return PG_DETOAST_DATUM_PACKED(model); })) {}

Detoasted::Detoasted(Datum model, int first)
    : given_(model), value_(call([=] { return PG_DETOAST_DATUM_SLICE(model, 0, first); })) {}

Detoasted::~Detoasted() {
  if (PointerGetDatum(value_) != given_) pfree(value_);
}

}  // namespace pdr::pg
