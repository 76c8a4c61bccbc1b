// What a pdr_model2d says of a point, of x at a `given`, and of its columns as a whole.
#include <algorithm>

#include "core/joint/region.hpp"
#include "pg/joint/stored.hpp"
#include "pg/runtime/multirange.hpp"
#include "pg/runtime/notices.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {
namespace {

// Of the points that are valid, a model with no rows can say nothing.
bool is_unanswered(const Model2d& model, Point2d point) {
  return !model.fit && ValidPoints(model.options).contains(point);
}

Datum answer(FunctionCallInfo fcinfo, double (JointFit::*question)(Point2d)) {
  const Point2d point = point_in(PG_GETARG_DATUM(1));
  const auto result = StoredModel2d(fcinfo, 0).use([=](Model2d& model) -> std::optional<double> {
    if (is_unanswered(model, point)) return std::nullopt;
    return model.fit ? (*model.fit.*question)(point) : 0;
  });
  if (!result) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(*result);
}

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
    if (!model.fit) return Conditional::Rank{0, 0};
    const bool differs = other.x != point.x || other.y != point.y;
    return model.conditional->rank(differs && model.fit->points().index_of(other) ? other : point);
  });
}

double checked(FunctionCallInfo fcinfo, int argument, void (*check)(double)) {
  const double setting = CallSite::of(fcinfo).setting(PG_GETARG_DATUM(argument));
  check(setting);
  return setting;
}

Datum polygon_of(std::span<const Point2d> vertices) {
  const std::size_t size = offsetof(POLYGON, p) + vertices.size() * sizeof(::Point);
  auto* polygon = reinterpret_cast<POLYGON*>(new_varlena(size - VARHDRSZ));
  polygon->npts = static_cast<int32>(vertices.size());
  const auto [left, right] = std::ranges::minmax(vertices, {}, &Point2d::x);
  const auto [bottom, top] = std::ranges::minmax(vertices, {}, &Point2d::y);
  polygon->boundbox = {.high = {right.x, top.y}, .low = {left.x, bottom.y}};
  for (std::size_t i = 0; i < vertices.size(); ++i) polygon->p[i] = {vertices[i].x, vertices[i].y};
  return PointerGetDatum(polygon);
}

}  // namespace

PDR_FUNCTION(pdr_model2d_density) { return answer(fcinfo, &JointFit::density); }

PDR_FUNCTION(pdr_model2d_rank) { return answer(fcinfo, &JointFit::rank); }

PDR_FUNCTION(pdr_model2d_flag) {
  const Point2d point = point_in(PG_GETARG_DATUM(1));
  const double level = checked(fcinfo, 2, check_level);
  double rows = 0;
  const auto flag = StoredModel2d(fcinfo, 0).use([&](Model2d& model) -> std::optional<bool> {
    rows = model.rows;
    if (can_judge(rows, level)) return model.fit->flag(point, level);
    return ValidPoints(model.options).contains(point) ? std::nullopt : std::optional(true);
  });
  return flag_result(fcinfo, flag, rows, level);
}

PDR_FUNCTION(pdr_model2d_rank_given) {
  const auto rank = rank_given(fcinfo);
  if (!rank) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(rank->rank);
}

PDR_FUNCTION(pdr_model2d_flag_given) {
  const double level = checked(fcinfo, 3, check_level);
  const auto rank = rank_given(fcinfo).value_or(Conditional::Rank{1, 0});
  return flag_result(fcinfo, rank.flag(level), std::floor(rank.rows), level);
}

PDR_FUNCTION(mpr_interval_given) {
  const double given = coordinate_in(CallSite::of(fcinfo), 1, PG_GETARG_DATUM(1));
  const double fraction = checked(fcinfo, 2, check_fraction);
  StoredModel2d stored(fcinfo, 0);
  const Ranges ranges = stored.use([=](Model2d& model) {
    return model.fit ? model.conditional->most_probable_range(given, fraction) : Ranges();
  });
  if (ranges.size() == 0) PG_RETURN_NULL();
  return nummultirange_of(ranges);
}

PDR_FUNCTION(mpr_region) {
  ResultTable table(fcinfo);
  const double fraction = checked(fcinfo, 1, check_fraction);
  StoredModel2d stored(fcinfo, 0);
  const Vector<Outline> outlines = stored.use([=](Model2d& model) {
    return model.fit ? most_probable_region(*model.fit, fraction) : Vector<Outline>();
  });
  for (const Outline& outline : outlines) {
    table.add({field(polygon_of(outline.vertices)), field(BoolGetDatum(outline.is_hole))});
  }
  return 0;
}

PDR_FUNCTION(pdr_summary2d) {
  std::array<std::optional<double>, 2> bandwidths;
  Options options;
  const auto [rows, invalid, distinct] = StoredModel2d(fcinfo, 0).use([&](Model2d& model) {
    options = model.options;
    if (model.fit) bandwidths = {model.fit->x_axis().bandwidth(), model.fit->y_axis().bandwidth()};
    return std::array{model.rows, model.invalid,
                      model.fit ? static_cast<double>(model.fit->points().size()) : 0};
  });
  return record_of(fcinfo, {bigint_field(rows), bigint_field(invalid), bigint_field(distinct),
                            float_field(bandwidths[0]), float_field(bandwidths[1]),
                            text_field(to_text(options))});
}

}  // namespace pdr::pg
