#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/math.hpp"
#include "core/plot/marks.hpp"
#include "core/plot/plots.hpp"

namespace pdr::plot {
namespace {

// Turns values into positions, drops the points that have none, and returns how many those were.
std::size_t to_positions(Vector<Point>& points, const SeriesStyle& style) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < points.size(); poll_at(i++)) {
    const Point point{style.log_x ? math::log(points[i].x) : points[i].x,
                      style.log_y ? math::log(points[i].y) : points[i].y};
    if (std::isfinite(point.x) && std::isfinite(point.y)) points[kept++] = point;
  }
  const std::size_t dropped = points.size() - kept;
  points.resize(kept);
  return dropped;
}

Extent padded_extent(const Span& span, bool log) {
  return {.bulk = span.padded(span.part(0.03)), .all = span, .log = log};
}

// The points of one column of pixels. A line through these four covers the same pixels as a line
// through them all, so the points need no sorting.
struct Column {
  std::array<Point, 4> ends;  // leftmost, lowest, highest, rightmost

  static bool before(const Point& a, const Point& b) {
    return std::pair(a.x, a.y) < std::pair(b.x, b.y);
  }

  void add(const Point& p) {
    if (before(p, ends[0])) ends[0] = p;
    if (std::pair(p.y, p.x) < std::pair(ends[1].y, ends[1].x)) ends[1] = p;
    if (std::pair(p.y, p.x) > std::pair(ends[2].y, ends[2].x)) ends[2] = p;
    if (before(ends[3], p)) ends[3] = p;
  }
};

Path line_through(const Vector<Point>& points, const Chart& chart, const Frame& frame) {
  std::vector<std::optional<Column>> columns(static_cast<std::size_t>(chart.x(1)) + 1);
  for (std::size_t i = 0; i < points.size(); poll_at(i++)) {
    const Point p = points[i];
    auto& column = columns[static_cast<std::size_t>(chart.x(frame.x.place_of(p.x)))];
    if (!column) column = {{p, p, p, p}};
    column->add(p);
  }
  Path path;
  for (auto& column : columns) {
    if (!column) continue;
    auto& ends = column->ends;
    if (Column::before(ends[2], ends[1])) std::swap(ends[1], ends[2]);
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (i > 0 && !Column::before(ends[i - 1], ends[i])) continue;
      const double x = chart.x(frame.x.place_of(ends[i].x));
      const double y = chart.y(frame.y.place_of(ends[i].y));
      path.data().empty() ? path.dot(x, y) : path.line(x, y);
    }
  }
  return path;
}

// Where series overlap, a small one mostly wins, and those of equal size mix evenly.
double precedence_of(const Point& point, std::size_t series_size) {
  constexpr std::uint64_t kScramble = 0x9E3779B97F4A7C15;
  const std::uint64_t hash = (ordered_key(point.x) * kScramble ^ ordered_key(point.y)) * kScramble;
  const auto size = static_cast<double>(series_size);
  return static_cast<double>(hash >> 11) * size * size;
}

}  // namespace

void SeriesStyle::set_marks(std::string_view name) {
  lines = name == "lines" || name == "both";
  points = name == "points" || name == "both";
  if (lines || points) return;
  throw Error(Fault::bad_argument, "marks " + in_quotes(name) + " is not known",
              "marks must be 'lines', 'points' or 'both'.");
}

std::string series_plot(std::vector<Series> series, const SeriesStyle& style,
                        const Layout& layout) {
  layout.check();
  check_series(series.size());
  Frame frame;
  Span xs{HUGE_VAL, -HUGE_VAL};
  Span ys = xs;
  std::size_t count = 0;
  std::size_t dropped = 0;
  for (Series& one : series) {
    dropped += to_positions(one.points, style);
    for (const Point& point : one.points) {
      xs = xs.joined({point.x, point.x});
      ys = ys.joined({point.y, point.y});
      poll_at(count++);
    }
    if (series.size() == 1 && one.label.empty()) continue;
    frame.keys.push_back({one.label, series_pen(frame.keys.size()),
                          style.lines ? Key::Shape::line : Key::Shape::dot});
  }
  if (count == 0) return blank_plot(layout, rows_text(0, dropped, "point"));

  frame.x = Axis(layout.framed(padded_extent(xs, style.log_x)));
  frame.y = Axis(padded_extent(ys, style.log_y));
  if (dropped > 0) frame.note = rows_text(count, dropped, "point");
  Chart chart(layout, frame);
  Scatter scatter(chart);
  for (std::size_t s = 0; s < series.size(); ++s) {
    const Vector<Point>& points = series[s].points;
    if (style.lines) chart.svg().stroke(line_through(points, chart, frame), series_pen(s));
    for (std::size_t i = 0; style.points && i < points.size(); poll_at(i++)) {
      scatter.add(frame.x.place_of(points[i].x), frame.y.place_of(points[i].y), s,
                  precedence_of(points[i], points.size()));
    }
  }
  std::vector<std::size_t> largest_first(series.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater(),
                           [&](std::size_t s) { return series[s].points.size(); });
  for (const std::size_t s : largest_first) {
    scatter.draw(chart, s, {series_pen(s).colour, count > 300 ? 3.5 : 6});
  }
  return chart.svg().finish();
}

}  // namespace pdr::plot
