// pdr_density_stderr and pdr_density_test.
#include "core/fit/inference.hpp"

#include <cmath>

#include "pg/model/stored.hpp"

namespace pdr::pg {
namespace {

double value_in(FunctionCallInfo fcinfo, int argument) {
  return CallSite::of(fcinfo).value(argument, PG_GETARG_DATUM(argument));
}

template <class Question>
Datum answer(FunctionCallInfo fcinfo, Question question) {
  StoredModel model(fcinfo, 0);
  if (model.use([](Model& opened) { return opened.fit.empty(); })) PG_RETURN_NULL();
  Cached<BinnedRows> bins = model.remembered<BinnedRows>();
  remember(bins, model, [](Model& opened) { return BinnedRows(opened.fit); });
  const double result = model.use([&](Model& opened) { return question(opened.fit, *bins); });
  if (std::isnan(result)) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(result);
}

}  // namespace

PDR_FUNCTION(pdr_density_stderr) {
  const double x = value_in(fcinfo, 1);
  return answer(fcinfo, [=](Fit& fit, auto& bins) { return density_stderr(fit, bins, x); });
}

PDR_FUNCTION(pdr_density_test) {
  const double a = value_in(fcinfo, 1);
  const double b = value_in(fcinfo, 2);
  return answer(fcinfo, [=](Fit& fit, auto& bins) { return density_test(fit, bins, a, b); });
}

}  // namespace pdr::pg
