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
  const double result = StoredModel(fcinfo, 0).use(
      [&](Model& opened) { return opened.fit.empty() ? std::nan("") : question(opened.fit); });
  if (std::isnan(result)) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(result);
}

}  // namespace

PDR_FUNCTION(pdr_density_stderr) {
  const double x = value_in(fcinfo, 1);
  return answer(fcinfo, [=](Fit& fit) { return density_stderr(fit, x); });
}

PDR_FUNCTION(pdr_density_test) {
  const double a = value_in(fcinfo, 1);
  const double b = value_in(fcinfo, 2);
  return answer(fcinfo, [=](Fit& fit) { return density_test(fit, a, b); });
}

}  // namespace pdr::pg
