// msa_entropy, msa_neff and contact_precision.
#include "core/bias/alignment.hpp"
#include "core/bias/contacts.hpp"
#include "pg/runtime/aggregate.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {
namespace {

// The method and the alphabet are the arguments at these places, if the call has so many.
Datum add_sequence(FunctionCallInfo fcinfo, int method_at, int alphabet_at) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  const auto text_at = [&](int argument) { return bytes_of(PG_GETARG_DATUM(argument)); };
  const std::string_view sequence = text_at(1);
  const Neff method = method_at < PG_NARGS() ? parse_neff(text_at(method_at)) : Neff::distinct;
  const Alphabet alphabet =
      alphabet_at < PG_NARGS() ? parse_alphabet(text_at(alphabet_at)) : Alphabet::protein;
  return changed_state<Alignment>(fcinfo,
                                  [&](Alignment& state) { state.add(sequence, method, alphabet); });
}

}  // namespace

// (state, sequence [, method [, alphabet]])
PDR_FUNCTION(msa_add) { return add_sequence(fcinfo, 2, 3); }

// (state, sequence, alphabet)
PDR_FUNCTION(msa_entropy_add) { return add_sequence(fcinfo, 3, 2); }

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
