#include "core/plot/chart.hpp"

#include <array>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/math.hpp"

namespace pdr::plot {
namespace {

constexpr double kMargin = 12;
constexpr double kLine = 17;
constexpr double kSwatch = 24;
constexpr std::string_view kFaint = "#666";

const std::string& either(const std::string& given, const std::string& otherwise) {
  return given.empty() ? otherwise : given;
}

// Calls visit(key, x, line, room for its text) for each, and returns the number of lines.
template <class Visit>
int flow(const std::vector<Key>& keys, double width, Visit visit) {
  int line = -1;
  double x = width;
  for (const Key& key : keys) {
    const double room = std::min({text_width(key.text), width - 2 * kMargin - kSwatch, 330.0});
    if (key.starts_line || x + kSwatch + room > width - kMargin) {
      x = kMargin;
      ++line;
    }
    visit(key, x, line, room);
    x += kSwatch + room + 10;
  }
  return line + 1;
}

double note_top(const Layout& layout) { return layout.title.empty() ? 8 : 30; }

double legend_top(const Layout& layout, const Frame& frame) {
  return note_top(layout) + (frame.note.empty() ? 0 : kLine);
}

double depth_below(const Layout& layout, const Frame& frame) {
  return frame.under + 27 + (either(layout.x_label, frame.x_label).empty() ? 0 : kLine);
}

void draw_title(Svg& svg, const Layout& layout) {
  svg.text(kMargin, 23, layout.title,
           {.room = (layout.width - 2 * kMargin) / 1.05, .size = 15, .bold = true});
}

}  // namespace

void Layout::check() const {
  if (width < 240 || width > 2000) out_of_range("width", width, "from 240 to 2000");
  if (height < 160 || height > 2000) out_of_range("height", height, "from 160 to 2000");
  if (x_min && !std::isfinite(*x_min)) out_of_range("x_min", *x_min, "finite");
  if (x_max && !std::isfinite(*x_max)) out_of_range("x_max", *x_max, "finite");
  if (x_min && x_max && *x_max <= *x_min) out_of_range("x_max", *x_max, "above x_min");
}

Extent Layout::framed(Extent extent) const {
  const auto position = [&](const char* name, double value) {
    if (extent.log && value <= 0) out_of_range(name, value, "above 0 on the log scale");
    return extent.log ? math::log(value) : value;
  };
  Span& bulk = extent.bulk;
  const double width = finite(bulk.part(1));
  if (x_min) bulk.low = position("x_min", *x_min);
  if (x_max) bulk.high = position("x_max", *x_max);
  if (bulk.low > bulk.high && x_min) bulk.high = finite(bulk.low + width);
  if (bulk.low > bulk.high) bulk.low = finite(bulk.high - width);
  return extent;
}

void check_series(std::size_t count) {
  if (count <= kMostSeries) return;
  throw Error(Fault::too_large,
              "a plot cannot tell more than " + std::to_string(kMostSeries) + " series apart",
              "Choose fewer with WHERE, or draw several plots with GROUP BY.");
}

Pen series_pen(std::size_t i) {
  // After Okabe and Ito's colours, which stay distinct to colour-blind readers.
  static constexpr std::array<std::string_view, 8> kColours = {
      "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222", "#999"};
  static constexpr std::array<std::string_view, 3> kDashes = {"", "6 4", "1 4"};
  return {kColours[i % kColours.size()], 1.8, kDashes[i / kColours.size() % kDashes.size()]};
}

// A long legend makes the picture taller, sooner than leave no room for the plot.
Chart::Chart(const Layout& layout, const Frame& frame)
    : top_(legend_top(layout, frame) + 10 + kLine * flow(frame.keys, layout.width, [](auto...) {})),
      bottom_(std::max(layout.height - depth_below(layout, frame), top_ + 60)),
      svg_(layout.width, bottom_ + depth_below(layout, frame),
           either(layout.title, either(frame.note, "Plot"))) {
  draw_heading(layout, frame);
  draw_axes(layout, frame);
}

void Chart::draw_heading(const Layout& layout, const Frame& frame) {
  draw_title(svg_, layout);
  svg_.text(kMargin, note_top(layout) + 11, frame.note,
            {.room = layout.width - 2 * kMargin, .colour = kFaint});
  flow(frame.keys, layout.width, [&](const Key& key, double x, int line, double room) {
    const double y = legend_top(layout, frame) + kLine * line + 8;
    switch (key.shape) {
      case Key::Shape::area:
        svg_.fill(Path().box(x + 1, y - 5, x + 18, y + 5), key.pen.colour);
        break;
      case Key::Shape::line:
        svg_.stroke(Path().move(x + 1, y).line(x + 18, y), key.pen);
        break;
      case Key::Shape::dot:
        svg_.stroke(Path().dot(x + 12, y), {key.pen.colour, 6});
        break;
    }
    svg_.text(x + kSwatch, y + 4, key.text, {.room = room});
  });
}

void Chart::draw_strips(const Frame& frame) {
  const auto strip = [&](const Span& across, const Span& up) {
    if (across.low == across.high || up.low == up.high) return;
    svg_.fill(Path().box(x(across.low), y(up.high), x(across.high), y(up.low)), "#f1f1f1");
  };
  strip({0, frame.x.bulk_places().low}, {0, 1});
  strip({frame.x.bulk_places().high, 1}, {0, 1});
  strip({0, 1}, {0, frame.y.bulk_places().low});
  strip({0, 1}, {frame.y.bulk_places().high, 1});
}

void Chart::draw_axes(const Layout& layout, const Frame& frame) {
  const std::string& y_label = either(layout.y_label, frame.y_label);
  const std::vector<Tick> y_ticks = frame.y.ticks(bottom_ - top_, true);
  double widest = 24;
  for (const Tick& tick : y_ticks) widest = std::max(widest, text_width(tick.label));
  left_ = std::round(std::min(kMargin + (y_label.empty() ? 0 : kLine) + widest + 4, 160.0));
  right_ = layout.width - 2 * kMargin;
  draw_strips(frame);

  Path grid;
  for (const Tick& tick : y_ticks) {
    grid.move(left_, y(tick.place)).line(right_, y(tick.place));
    svg_.text(left_ - 6, y(tick.place) + 4, tick.label, {.anchor = "end"});
  }
  svg_.stroke(grid, {"#e3e3e3"});

  const double base = bottom_ + frame.under;
  Path rule;
  rule.move(left_, base).line(right_, base);
  for (const Tick& tick : frame.x.ticks(right_ - left_, false)) {
    rule.move(x(tick.place), base).line(x(tick.place), base + 4);
    const double half = text_width(tick.label) / 2;
    svg_.text(std::clamp(x(tick.place), half, layout.width - half), base + 17, tick.label,
              {.anchor = "middle"});
  }
  svg_.stroke(rule, {kFaint});

  svg_.text(x(0.5), base + 35, either(layout.x_label, frame.x_label),
            {.anchor = "middle", .room = right_ - left_});
  svg_.text(kMargin + 7, y(0.5), y_label,
            {.anchor = "middle", .room = bottom_ - top_ + 40, .upward = true});
}

std::string blank_plot(const Layout& layout, const std::string& message) {
  Svg svg(layout.width, layout.height, either(layout.title, message));
  draw_title(svg, layout);
  svg.text(layout.width / 2.0, layout.height / 2.0, message,
           {.anchor = "middle", .colour = kFaint});
  return svg.finish();
}

}  // namespace pdr::plot
