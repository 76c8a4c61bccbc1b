// The pictures. Each is SVG of a size that its layout bounds, whatever the data's.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fit/fit.hpp"
#include "core/plot/chart.hpp"

namespace pdr::plot {

// The conventional fences to draw over a density, as compare() gives them.
struct Overlay {
  double level = kDefaultLevel;
  std::optional<double> z;
};

// It shades the Most Probable Range of this fraction.
std::string density_plot(Fit& given, const Layout& layout, double fraction = kDefaultFraction,
                         const std::optional<Overlay>& overlay = {});

// Lends a fit for the length of a call, so that the groups need not all be open at once.
struct Group {
  std::string label;
  std::function<void(const std::function<void(Fit&)>&)> with_fit;
};

std::string groups_plot(const std::vector<Group>& groups, const Layout& layout);

// The values against the quantiles of a Normal distribution.
std::string qq_plot(Fit& fit, const Layout& layout);

struct Point {
  double x;
  double y;
};

struct Series {
  std::string label;
  Vector<Point> points;
};

struct SeriesStyle {
  bool lines = true;
  bool points = true;
  bool log_x = false;
  bool log_y = false;

  // From "lines", "points" or "both".
  void set_marks(std::string_view name);
};

// Lines join each series' points from left to right. Points with no place on the axes are counted.
std::string series_plot(std::vector<Series> series, const SeriesStyle& style, const Layout& layout);

// The bulk of the density as `width` characters: blocks in UTF-8, or else ASCII. Empty if the fit
// is.
std::string sparkline(Fit& given, int width, bool blocks);

}  // namespace pdr::plot
