// The final functions of mpr_interval and pdr_fit, and of pdr_density and pdr_rank WITHIN GROUP.
#include "core/fit/ranges.hpp"
#include "pg/fit/group.hpp"
#include "pg/runtime/multirange.hpp"

namespace pdr::pg {
namespace {

// (state, at [, options])
Datum answer_at(FunctionCallInfo fcinfo, double (Fit::*question)(double)) {
  CallSite& site = CallSite::of(fcinfo);
  auto* group = state_in<Group>(fcinfo);
  if (group == nullptr || PG_ARGISNULL(1)) PG_RETURN_NULL();
  Fit fit(group->sample(fcinfo), site.options(fcinfo));
  const double at = site.value(1, PG_GETARG_DATUM(1));
  if (fit.empty() && (fit.is_valid(at) || fit.sample().invalid == 0)) PG_RETURN_NULL();
  PG_RETURN_FLOAT8((fit.*question)(at));
}

}  // namespace

PDR_FUNCTION(mpr_interval_final) {
  auto* group = state_in<Group>(fcinfo);
  const auto fraction = group != nullptr ? group->fraction.get() : std::nullopt;
  if (!fraction) PG_RETURN_NULL();
  Fit fit(group->sample(fcinfo), *group->options);
  if (fit.empty()) PG_RETURN_NULL();
  return nummultirange_of(most_probable_range(fit, *fraction));
}

// A model of invalid values alone is kept, so that a merge still counts them.
PDR_FUNCTION(pdr_fit_final) {
  auto* group = state_in<Group>(fcinfo);
  if (group == nullptr) PG_RETURN_NULL();
  const Sample sample = group->sample(fcinfo);
  if (sample.rows + sample.invalid == 0) PG_RETURN_NULL();
  PG_RETURN_POINTER(encoded(sample, *group->options));
}

PDR_FUNCTION(pdr_density_final) { return answer_at(fcinfo, &Fit::density); }

PDR_FUNCTION(pdr_rank_final) { return answer_at(fcinfo, &Fit::rank); }

}  // namespace pdr::pg
