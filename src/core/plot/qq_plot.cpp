#include <cmath>
#include <numbers>

#include "core/base/math.hpp"
#include "core/plot/marks.hpp"
#include "core/plot/plots.hpp"
#include "core/tally/statistics.hpp"

namespace pdr::plot {
namespace {

// The Normal quantile of a row, counting from 0, at the plotting position (i + 1/2) / n.
double normal_score(double row, double rows) {
  const double from_end = std::min(row, rows - 1 - row);
  return std::copysign(normal_quantile((from_end + 0.5) / rows), row - (rows - 1) / 2);
}

// The first row whose score is above z.
double row_above(double z, double rows) {
  return std::floor(rows * math::erfc(-z / std::numbers::sqrt2) / 2 + 0.5);
}

// The line through the quartiles, on which Normal data would lie.
Path quartile_line(const Sample& positions, const Chart& chart, const Frame& frame) {
  const double z = normal_quantile(0.75);
  const double q1 = frame.y.place_of(quantile(positions, 0.25));
  const double q3 = frame.y.place_of(quantile(positions, 0.75));
  const double middle = (q1 + q3) / 2;
  const double slope = (q3 - q1) / (2 * z);
  Span span = frame.x.bulk();
  if (slope > 0) {
    span = {std::max(span.low, -middle / slope), std::min(span.high, (1 - middle) / slope)};
  }
  const auto x = [&](double at) { return chart.x(frame.x.place_of(at)); };
  const auto y = [&](double at) { return chart.y(middle + slope * at); };
  return Path().move(x(span.low), y(span.low)).line(x(span.high), y(span.high));
}

}  // namespace

std::string qq_plot(Fit& fit, const Layout& layout) {
  layout.check();
  const Sample positions{fit.positions(), fit.sample().counts, fit.sample().rows};
  const double rows = positions.rows;
  const std::string note = rows_text(rows, fit.sample().invalid);
  if (fit.empty()) return blank_plot(layout, note);

  constexpr Pen kNormal{"#666", 1.2, "6 4"};
  const std::array<Pen, 3> pens = {Pen{colour_of(Zone::flagged_at_1), 4},
                                   {colour_of(Zone::flagged_at_5), 4},
                                   {kMostProbable, 4}};
  const Doubles scores = fit.estimator().scores();
  const Zones zones(fit.ranking(), rows);

  const Span all{positions.values.front(), positions.values.back()};
  const double reach = normal_score(rows - 1, rows) + 0.3;
  const bool log = fit.options().scale == Scale::log;
  Frame frame{.x = Axis({.bulk = {-reach, reach}}),
              .y = Axis({.bulk = all.padded(all.part(0.03)), .log = log}),
              .x_label = "Normal quantile",
              .y_label = "value",
              .note = log ? note + ", log scale" : note,
              .keys = {{"Normal", kNormal}}};
  add_outlier_keys(frame.keys, rows, zones.count(scores, positions.counts), Key::Shape::dot);
  Chart chart(layout, frame);

  // Rows less than a pixel from the last one drawn are passed over.
  const double z_step = 2 * reach / layout.width;
  const double y_step = 1.0 / layout.height;
  Scatter scatter(chart);
  double next_row = 0;
  double last_y = -1;
  double first = 0;
  for (std::size_t i = 0; i < positions.size(); first += positions.counts[i], poll_at(i++)) {
    const double y = frame.y.place_of(positions.values[i]);
    if (y - last_y >= y_step || i + 1 == positions.size()) next_row = first;
    while (next_row < first + positions.counts[i]) {
      const double z = normal_score(next_row, rows);
      scatter.add(frame.x.place_of(z), y, static_cast<std::size_t>(zones.of(scores[i])));
      next_row = std::max(next_row + 1, row_above(z + z_step, rows));
      last_y = y;
    }
  }
  for (std::size_t zone = pens.size(); zone-- > 0;) scatter.draw(chart, zone, pens[zone]);
  chart.svg().stroke(quartile_line(positions, chart, frame), kNormal);
  return chart.svg().finish();
}

}  // namespace pdr::plot
