#include "core/plot/joint_plot.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/math.hpp"
#include "core/joint/region.hpp"
#include "core/plot/marks.hpp"

namespace pdr::plot {
namespace {

struct Region {
  int percent;
  std::string_view colour;
  Vector<Outline> outlines = {};
};

Extent extent_along(const GridAxis& axis, Doubles positions, const Points& points) {
  if (const auto& circle = axis.circle()) return extent_of(*circle);
  const Tally tally = tally_of(positions, points.counts);
  return extent_of(tally.sample(), finite(3 * axis.bandwidth()));
}

// Leaves out vertices within `step` pixels of the last, and returns how many it kept. An outline
// smaller than that becomes a speck.
std::size_t trace(const Outline& outline, double step, const Chart& chart, const Frame& frame,
                  Path& path, Scatter& specks) {
  Vector<Point2d> kept;
  for (std::size_t i = 0; i < outline.vertices.size(); poll_at(i++)) {
    const Point2d at{chart.x(frame.x.place_of_value(outline.vertices[i].x)),
                     chart.y(frame.y.place_of_value(outline.vertices[i].y))};
    if (kept.empty() || math::hypot(at.x - kept.back().x, at.y - kept.back().y) >= step) {
      kept.push_back(at);
    }
  }
  if (kept.size() < 2) {
    const Point2d at = outline.vertices.front();
    if (!outline.is_hole) specks.add(frame.x.place_of_value(at.x), frame.y.place_of_value(at.y), 0);
    return 0;
  }
  path.move(kept[0].x, kept[0].y);
  for (std::size_t i = 1; i < kept.size(); poll_at(i++)) path.line(kept[i].x, kept[i].y);
  path.close();
  return kept.size();
}

// As finely as a fixed number of vertices allows. On a constant axis a region is `flat`, and has no
// area to fill.
void draw_region(const Region& region, bool flat, Chart& chart, const Frame& frame) {
  constexpr std::size_t kMostVertices = 8000;
  for (double step = 1;; step *= 1.5) {
    Path path;
    Scatter specks(chart);
    std::size_t vertices = 0;
    for (std::size_t i = 0; i < region.outlines.size() && vertices <= kMostVertices; ++i) {
      poll();
      vertices += trace(region.outlines[i], step, chart, frame, path, specks);
    }
    if (vertices > kMostVertices) continue;
    chart.svg().fill(path, region.colour);
    chart.svg().stroke(path, flat ? Pen{region.colour, 12} : Pen{kInk, 0.5});
    specks.draw(chart, 0, {region.colour, flat ? 12 : 2.5});
    return;
  }
}

// A region too scattered to trace is left out, since the rest is still worth seeing.
Key find_outlines(Region& region, JointFit& fit) {
  Key key{std::to_string(region.percent) + "% region", {region.colour}, Key::Shape::area};
  try {
    region.outlines = most_probable_region(fit, region.percent / 100.0);
  } catch (const Error& error) {
    if (error.fault() != Fault::too_large) throw;
    key.text += ": too scattered to draw";
  }
  return key;
}

}  // namespace

std::string joint_plot(Model2d& model, const Layout& layout) {
  layout.check();
  const std::string note = rows_text(model.points.rows, model.points.invalid, "point");
  if (model.points.empty()) return blank_plot(layout, note);
  JointFit& fit = model.joint();
  const Points& points = fit.points();

  Extent across = extent_along(fit.x_axis(), fit.x_positions(), points);
  across.log = fit.options().scale == Scale::log;
  Frame frame{.x = Axis(layout.framed(across)),
              .y = Axis(extent_along(fit.y_axis(), points.ys, points)),
              .note = note + ", bandwidths " + number_text(fit.x_axis().bandwidth(), 3) + " and " +
                      number_text(fit.y_axis().bandwidth(), 3)};
  std::array<Region, 3> regions = {Region{50, kMostProbable}, {95, "#b4d3ec"}, {99, "#e2eef8"}};
  for (Region& region : regions) frame.keys.push_back(find_outlines(region, fit));
  const Zones zones(fit.ranking(), points.rows);
  add_outlier_keys(frame.keys, points.rows, zones.count(fit.scores(), points.counts),
                   Key::Shape::dot);
  frame.keys[regions.size()].starts_line = true;

  Chart chart(layout, frame);
  const bool flat = fit.x_axis().bandwidth() == 0 || fit.y_axis().bandwidth() == 0;
  for (std::size_t i = regions.size(); i-- > 0;) draw_region(regions[i], flat, chart, frame);

  // The ordinary rows are drawn too, unless they would hide the regions.
  const bool few = points.size() <= 1000;
  Scatter scatter(chart);
  for (std::size_t i = 0; i < points.size(); poll_at(i++)) {
    const Zone zone = zones.of(fit.scores()[i]);
    if (zone == Zone::ordinary && !few && !regions[1].outlines.empty()) continue;
    scatter.add(frame.x.place_of(fit.x_positions()[i]), frame.y.place_of(points.ys[i]),
                static_cast<std::size_t>(zone));
  }
  scatter.draw(chart, static_cast<std::size_t>(Zone::ordinary), {kInk, 2});
  for (const Zone zone : {Zone::flagged_at_5, Zone::flagged_at_1}) {
    const double size = zone == Zone::flagged_at_5 ? 2 : 3;
    scatter.draw(chart, static_cast<std::size_t>(zone), {colour_of(zone), few ? size + 2 : size});
  }
  return chart.svg().finish();
}

}  // namespace pdr::plot
