// What a pdr_model2d says of x at a `given`.
#include "pg/joint/stored.hpp"
#include "pg/runtime/multirange.hpp"
#include "pg/runtime/notices.hpp"

namespace pdr::pg {
namespace {

// A model may hold a number in another reading: a large real that point() left widened, or a
// float8 that a watch took as it was.
double other_reading(const CallSite& site, int argument, Datum datum) {
  return site.type_of(argument) == FLOAT4OID ? unwidened(DatumGetFloat4(datum))
                                             : DatumGetFloat8(datum);
}

// (model, x, given, ...)
std::optional<Conditional::Rank> rank_given(FunctionCallInfo fcinfo) {
  const CallSite& site = CallSite::of(fcinfo);
  const auto read = [&](auto as) -> Point2d {
    return {as(site, 1, PG_GETARG_DATUM(1)), as(site, 2, PG_GETARG_DATUM(2))};
  };
  const Point2d point = read(coordinate_in);
  const Point2d other = read(other_reading);
  return StoredModel2d(fcinfo, 0).use([=](Model2d& model) -> std::optional<Conditional::Rank> {
    if (is_unanswered(model, point)) return std::nullopt;
    if (model.points.empty()) return Conditional::Rank{0, 0};
    const bool differs = other.x != point.x || other.y != point.y;
    return model.conditional().rank(differs && model.points.index_of(other) ? other : point);
  });
}

}  // namespace

PDR_FUNCTION(pdr_model2d_rank_given) {
  const auto rank = rank_given(fcinfo);
  if (!rank) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(rank->rank);
}

PDR_FUNCTION(pdr_model2d_flag_given) {
  const double level = checked(fcinfo, 3, check_level);
  const auto rank = rank_given(fcinfo).value_or(Conditional::Rank{1, 0});
  return flag_result(fcinfo, rank.flag(level), rank.rows, level);
}

PDR_FUNCTION(mpr_interval_given) {
  const double given = coordinate_in(CallSite::of(fcinfo), 1, PG_GETARG_DATUM(1));
  const double fraction = checked(fcinfo, 2, check_fraction);
  StoredModel2d stored(fcinfo, 0);
  const Ranges ranges = stored.use([=](Model2d& model) {
    return !model.points.empty() ? model.conditional().most_probable_range(given, fraction)
                                 : Ranges();
  });
  if (ranges.size() == 0) PG_RETURN_NULL();
  return nummultirange_of(ranges);
}

}  // namespace pdr::pg
