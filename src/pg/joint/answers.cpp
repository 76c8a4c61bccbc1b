// What a pdr_model2d says of a point, and of its columns as a whole.
#include <algorithm>

#include "core/joint/region.hpp"
#include "pg/joint/stored.hpp"
#include "pg/runtime/multirange.hpp"
#include "pg/runtime/notices.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {
namespace {

Datum answer(FunctionCallInfo fcinfo, double (JointFit::*question)(Point2d)) {
  const Point2d point = point_in(PG_GETARG_DATUM(1));
  const auto result = StoredModel2d(fcinfo, 0).use([=](Model2d& model) -> std::optional<double> {
    if (is_unanswered(model, point)) return std::nullopt;
    return !model.points.empty() ? (model.joint().*question)(point) : 0;
  });
  if (!result) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(*result);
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
    rows = model.points.rows;
    if (can_judge(rows, level)) return model.joint().flag(point, level);
    return ValidPoints(model.options).contains(point) ? std::nullopt : std::optional(true);
  });
  return flag_result(fcinfo, flag, rows, level);
}

PDR_FUNCTION(mpr_region) {
  ResultTable table(fcinfo);
  const double fraction = checked(fcinfo, 1, check_fraction);
  StoredModel2d stored(fcinfo, 0);
  const Vector<Outline> outlines = stored.use([=](Model2d& model) {
    return !model.points.empty() ? most_probable_region(model.joint(), fraction)
                                 : Vector<Outline>();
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
    if (!model.points.empty())
      bandwidths = {model.joint().x_axis().bandwidth(), model.joint().y_axis().bandwidth()};
    return std::array{
        model.points.rows, model.points.invalid,
        !model.points.empty() ? static_cast<double>(model.joint().points().size()) : 0};
  });
  return record_of(fcinfo, {bigint_field(rows), bigint_field(invalid), bigint_field(distinct),
                            float_field(bandwidths[0]), float_field(bandwidths[1]),
                            text_field(to_text(options))});
}

}  // namespace pdr::pg
