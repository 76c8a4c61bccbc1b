// pdr_ranksum and pdr_spearman.
#include "core/bias/ranksum.hpp"
#include "core/bias/spearman.hpp"
#include "core/bias/two_samples.hpp"
#include "core/tally/statistics.hpp"
#include "pg/runtime/aggregate.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {

// (state, x, in_sample)
PDR_FUNCTION(pdr_ranksum_add) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  const double x = CallSite::of(fcinfo).value(1, PG_GETARG_DATUM(1));
  const auto add = [&](TwoSamples& state) { state.side(PG_GETARG_BOOL(2)).add(x); };
  auto* state = state_in<TwoSamples>(fcinfo);
  if (state == nullptr || !state->side(PG_GETARG_BOOL(2)).has_room()) {
    return changed_state<TwoSamples>(fcinfo, add);
  }
  add(*state);
  PG_RETURN_POINTER(state);
}

PDR_FUNCTION(pdr_ranksum_serialize) { return serialized<TwoSamples>(fcinfo); }

PDR_FUNCTION(pdr_ranksum_combine) { return combined<TwoSamples>(fcinfo); }

PDR_FUNCTION(pdr_ranksum_final) {
  Sample sample;
  Sample other;
  changed_state<TwoSamples>(fcinfo, [&](TwoSamples& state) {
    sample = state.sample(true);
    other = state.sample(false);
  });
  if (sample.empty() && other.empty()) PG_RETURN_NULL();
  const auto median = [](const Sample& s) {
    return s.empty() ? Field() : float_field(quantile(s, 0.5));
  };
  const RankSum test =
      sample.empty() || other.empty() ? RankSum{NAN, NAN, NAN, NAN} : rank_sum(sample, other);
  return record_of(fcinfo, {bigint_field(sample.rows), bigint_field(other.rows), median(sample),
                            median(other), float_field(test.auc), float_field(test.z),
                            float_field(test.p), float_field(test.log10_p)});
}

// (state, x, y)
PDR_FUNCTION(pdr_spearman_add) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  return changed_state<Spearman>(
      fcinfo, [&](Spearman& state) { state.add(PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2)); });
}

PDR_FUNCTION(pdr_spearman_serialize) { return serialized<Spearman>(fcinfo); }

PDR_FUNCTION(pdr_spearman_combine) { return combined<Spearman>(fcinfo); }

PDR_FUNCTION(pdr_spearman_final) {
  return float_result(fcinfo, state_in<Spearman>(fcinfo)->correlation());
}

}  // namespace pdr::pg
