// pdr_ranksum, pdr_spearman, pdr_pearson and pdr_category_bias.
#include <numbers>

#include "core/base/math.hpp"
#include "core/bias/category_bias.hpp"
#include "core/bias/correlation.hpp"
#include "core/bias/ranksum.hpp"
#include "core/bias/two_samples.hpp"
#include "core/tally/statistics.hpp"
#include "pg/runtime/aggregate.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {
namespace {

Field p_field(double log_p) { return float_field(math::exp(log_p)); }
Field log10_p_field(double log_p) { return float_field(log_p / std::numbers::ln10); }

struct RankSumState {
  TwoSamples samples;
  CollapseCheck collapse;

  void write(ByteWriter& writer) {
    samples.write(writer);
    collapse.write(writer);
  }

  void merge(ByteReader& reader) {
    samples.merge(reader);
    collapse.merge(reader);
  }
};

}  // namespace

// (state, x, in_sample)
PDR_FUNCTION(pdr_ranksum_add) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  const CallSite& site = CallSite::of(fcinfo);
  const double x = site.value(1, PG_GETARG_DATUM(1));
  auto* known = state_in<RankSumState>(fcinfo);
  if (known != nullptr && !CollapseCheck::is_large(x) &&
      known->samples.side(PG_GETARG_BOOL(2)).has_room()) {
    known->samples.side(PG_GETARG_BOOL(2)).add(x);
    PG_RETURN_POINTER(known);
  }
  return changed_state<RankSumState>(fcinfo, [&](RankSumState& state) {
    note_rounding(state.collapse, site.type_of(1), PG_GETARG_DATUM(1), x);
    state.samples.side(PG_GETARG_BOOL(2)).add(x);
  });
}

PDR_FUNCTION(pdr_ranksum_serialize) { return serialized<RankSumState>(fcinfo); }

PDR_FUNCTION(pdr_ranksum_combine) { return combined<RankSumState>(fcinfo); }

PDR_FUNCTION(pdr_ranksum_final) {
  Sample sample;
  Sample other;
  changed_state<RankSumState>(fcinfo, [&](RankSumState& state) {
    sample = state.samples.sample(true);
    other = state.samples.sample(false);
    state.collapse.check(sample.rows + other.rows);
  });
  if (sample.empty() && other.empty()) PG_RETURN_NULL();
  const auto median = [](const Sample& s) {
    return s.empty() ? Field() : float_field(quantile(s, 0.5));
  };
  const RankSum test = rank_sum(sample, other);
  return record_of(
      fcinfo, {bigint_field(sample.rows), bigint_field(other.rows), median(sample), median(other),
               float_field(test.auc), float_field(test.z), p_field(test.log_p),
               log10_p_field(test.log_p), float_field(test.ks), float_field(test.bm_t),
               p_field(test.bm_log_p), log10_p_field(test.bm_log_p)});
}

// (state, x, y [, in_sample]), for pdr_pearson too
PDR_FUNCTION(pdr_spearman_add) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  return changed_state<Correlation>(fcinfo, [&](Correlation& state) {
    state.add(PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2), PG_NARGS() > 3 && PG_GETARG_BOOL(3));
  });
}

PDR_FUNCTION(pdr_spearman_serialize) { return serialized<Correlation>(fcinfo); }

PDR_FUNCTION(pdr_spearman_combine) { return combined<Correlation>(fcinfo); }

PDR_FUNCTION(pdr_spearman_final) {
  return float_result(fcinfo, state_in<Correlation>(fcinfo)->of(Scores::ranks));
}

PDR_FUNCTION(pdr_pearson_final) {
  return float_result(fcinfo, state_in<Correlation>(fcinfo)->of(Scores::values));
}

// (state, category, x, in_sample)
PDR_FUNCTION(pdr_category_bias_add) {
  if (has_null_argument(fcinfo, 1)) return unchanged_state(fcinfo);
  const std::string_view category = bytes_of(PG_GETARG_DATUM(1));
  return changed_state<CategoryBias>(fcinfo, [&](CategoryBias& state) {
    state.add(category, PG_GETARG_FLOAT8(2), PG_GETARG_BOOL(3));
  });
}

PDR_FUNCTION(pdr_category_bias_serialize) { return serialized<CategoryBias>(fcinfo); }

PDR_FUNCTION(pdr_category_bias_combine) { return combined<CategoryBias>(fcinfo); }

PDR_FUNCTION(pdr_category_bias_final) {
  const CategoryBias& state = *state_in<CategoryBias>(fcinfo);
  const CategoryBias::Test test = state.test();
  return record_of(fcinfo,
                   {bigint_field(test.sample_rows), bigint_field(test.other_rows),
                    float_field(test.distance), p_field(test.log_p), log10_p_field(test.log_p),
                    float_field(state.correlation_ratio(Scores::ranks)),
                    float_field(state.correlation_ratio(Scores::values))});
}

}  // namespace pdr::pg
