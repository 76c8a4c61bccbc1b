// What the functions on two columns share.
#pragma once

#include "core/joint/model.hpp"
#include "pg/model/stored.hpp"

extern "C" {
#include <utils/geo_decls.h>
}

namespace pdr::pg {

using StoredModel2d = Stored<Model2d>;

// point() widens a real before we see it.
inline Point2d point_in(Datum datum) {
  const ::Point* point = DatumGetPointP(datum);
  return {unwidened(point->x), unwidened(point->y)};
}

// x or `given` as an argument of its own. A float8 is read as it would be in a point.
inline double coordinate_in(const CallSite& site, int argument, Datum datum) {
  const double value = site.value(argument, datum);
  return site.type_of(argument) == FLOAT4OID ? value : unwidened(value);
}

// Of the points that are valid, a model with no rows can say nothing.
inline bool is_unanswered(const Model2d& model, Point2d point) {
  return model.points.empty() && ValidPoints(model.options).contains(point);
}

// A level or a fraction.
inline double checked(FunctionCallInfo fcinfo, int argument, void (*check)(double)) {
  const double setting = CallSite::of(fcinfo).setting(PG_GETARG_DATUM(argument));
  check(setting);
  return setting;
}

}  // namespace pdr::pg
