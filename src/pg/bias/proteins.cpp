// msa_entropy, msa_neff and contact_precision.
#include "core/bias/alignment.hpp"
#include "core/bias/contacts.hpp"
#include "pg/runtime/aggregate.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {

// (state, sequence [, method])
PDR_FUNCTION(msa_add) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  const std::string_view sequence = bytes_of(PG_GETARG_DATUM(1));
  const Neff method = PG_NARGS() > 2 ? parse_neff(bytes_of(PG_GETARG_DATUM(2))) : Neff::distinct;
  return changed_state<Alignment>(fcinfo, [&](Alignment& state) { state.add(sequence, method); });
}

PDR_FUNCTION(msa_serialize) { return serialized<Alignment>(fcinfo); }

PDR_FUNCTION(msa_combine) { return combined<Alignment>(fcinfo); }

PDR_FUNCTION(msa_entropy_final) {
  return float_result(fcinfo, state_in<Alignment>(fcinfo)->entropy());
}

PDR_FUNCTION(msa_neff_final) { return float_result(fcinfo, state_in<Alignment>(fcinfo)->neff()); }

// (state, score, distance, separation, top)
PDR_FUNCTION(contact_precision_add) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  return changed_state<ContactPrecision>(fcinfo, [&](ContactPrecision& state) {
    state.add(PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2), PG_GETARG_INT64(3), PG_GETARG_INT64(4));
  });
}

PDR_FUNCTION(contact_precision_serialize) { return serialized<ContactPrecision>(fcinfo); }

PDR_FUNCTION(contact_precision_combine) { return combined<ContactPrecision>(fcinfo); }

PDR_FUNCTION(contact_precision_final) {
  std::optional<double> precision;
  changed_state<ContactPrecision>(fcinfo,
                                  [&](ContactPrecision& state) { precision = state.precision(); });
  return float_result(fcinfo, precision);
}

}  // namespace pdr::pg
