#include <cmath>

#include "core/base/text.hpp"
#include "core/fit/compare.hpp"
#include "core/fit/ranges.hpp"
#include "core/plot/marks.hpp"
#include "core/plot/one_turn.hpp"
#include "core/plot/plots.hpp"

namespace pdr::plot {
namespace {

constexpr double kRug = 11;

std::string ranges_text(const Ranges& ranges, const Axis& axis) {
  const auto range = [&](std::size_t first, std::size_t last) {
    const std::string low = axis.label(ranges.lows[first]);
    const std::string high = axis.label(ranges.highs[last]);
    return low == high ? low : low + " to " + high;
  };
  if (ranges.size() == 2) return range(0, 0) + " and " + range(1, 1);
  const std::string parts = ranges.size() > 1 ? ", in " + count_text(ranges.size(), "part") : "";
  return range(0, ranges.size() - 1) + parts;
}

// Calls visit(first, end) for each run of slices that pass a test.
template <class Test, class Visit>
void for_each_run(std::size_t slices, Test test, Visit visit) {
  for (std::size_t first = 0; first < slices; ++first) {
    if (!test(first)) continue;
    std::size_t end = first + 1;
    while (end < slices && test(end)) ++end;
    visit(first, end);
    first = end;
  }
}

class Painter {
 public:
  Painter(const Layout& layout, const Frame& frame, const Profile& profile)
      : frame_(frame), profile_(profile), slices_(profile.slices), chart_(layout, frame) {}

  void density(const Ranges& most_probable) {
    const std::vector<bool> inside = slices_of(most_probable);
    for (const Zone zone : {Zone::ordinary, Zone::flagged_at_5, Zone::flagged_at_1}) {
      const auto in_zone = [&](std::size_t s) { return slices_[s].zone == zone; };
      shade(colour_of(zone), in_zone);
      if (zone == Zone::ordinary)
        shade(kMostProbable, [&](auto s) { return in_zone(s) && inside[s]; });
      rug(zone);
    }
    if (!profile_.bars) chart_.svg().stroke(curve_of(profile_, chart_, frame_.y), {kInk, 1.2});
  }

  // A line along the top of the plot.
  void range(const Ranges& ranges, const Pen& pen) {
    const std::vector<bool> inside = slices_of(ranges);
    const double y = chart_.y(1) + 3;
    Path path;
    for_each_run(
        slices_.size(), [&](std::size_t s) { return inside[s]; },
        [&](std::size_t first, std::size_t end) { path.move(x(first), y).line(x(end - 1), y); });
    chart_.svg().stroke(path, pen);
  }

  void fence(double value, const Pen& pen) {
    const double place = frame_.x.place_of_value(value);
    if (place == 0 || place == 1) return;
    const double x = chart_.x(place);
    chart_.svg().stroke(Path().move(x, chart_.y(0)).line(x, chart_.y(1) + 10), pen);
  }

  // Says how many rows a strip holds.
  void strip(const Span& places, double rows) {
    if (places.low == places.high || rows == 0) return;
    const double x = chart_.x(places.low + places.part(0.5));
    const Font font{.anchor = "middle", .size = 11, .colour = "#666"};
    chart_.svg().text(x, chart_.y(1) + 24, count_text(rows), font);
    chart_.svg().text(x, chart_.y(1) + 37, places.low == 0 ? "below" : "above", font);
  }

  std::string finish() { return chart_.svg().finish(); }

 private:
  [[nodiscard]] double x(double s) const { return chart_.x(profile_.place(s)); }
  [[nodiscard]] double y(std::size_t s) const {
    return chart_.y(frame_.y.place_of(slices_[std::min(s, slices_.size() - 1)].height));
  }

  [[nodiscard]] std::vector<bool> slices_of(const Ranges& ranges) const {
    std::vector<bool> inside(slices_.size());
    for (std::size_t s = 0; s < inside.size(); ++s) {
      const auto edge = [&](double at) {
        return frame_.x.value_of(frame_.x.position_at(profile_.place(at)));
      };
      const std::size_t i = s == 0 ? 0 : count_below(ranges.highs, edge(s - 0.5));
      inside[s] = i < ranges.size() && (s + 1 == inside.size() || ranges.lows[i] < edge(s + 0.5));
    }
    return inside;
  }

  template <class Test>
  void shade(std::string_view colour, Test test) {
    const double base = chart_.y(0);
    Path path;
    if (profile_.bars) {
      const double half = bar_width(profile_, chart_) / 2;
      for (std::size_t s = 0; s < slices_.size(); ++s) {
        if (slices_[s].worst_row && test(s)) path.box(x(s) - half, y(s), x(s) + half, base);
      }
    } else {
      for_each_run(slices_.size(), test, [&](std::size_t first, std::size_t end) {
        path.move(x(first - 0.5), base);
        path.line(x(first - 0.5), (y(first) + y(first == 0 ? 0 : first - 1)) / 2);
        for (std::size_t s = first; s < end; ++s) path.line(x(s), y(s));
        path.line(x(end - 0.5), (y(end - 1) + y(end)) / 2).line(x(end - 0.5), base).close();
      });
    }
    chart_.svg().fill(path, colour);
  }

  // A mark under each slice that holds rows, since the curve over a lone outlier is too low to see.
  void rug(Zone zone) {
    const double top = chart_.y(0) + 2;
    Path path;
    for_each_run(
        slices_.size(), [&](std::size_t s) { return slices_[s].worst_row == zone; },
        [&](std::size_t first, std::size_t end) {
          path.box(x(first - 0.9), top, x(end - 0.1), top + kRug - 3);
        });
    chart_.svg().fill(path, colour_of(zone));
  }

  const Frame& frame_;
  const Profile& profile_;
  const std::vector<Slice>& slices_;
  Chart chart_;
};

struct Fence {
  Comparison rule;
  Key key;
};

std::vector<Fence> fences_of(Fit& fit, const Overlay& overlay) {
  static constexpr std::array<std::string_view, 4> kNames = {"Z-score", "Tukey", "MAD",
                                                             "percent cut"};
  static constexpr std::array<Pen, 4> kPens = {Pen{"#b0359a", 1.5, "6 4"},
                                               {"#00875f", 1.5, "10 4"},
                                               {"#8a5a1e", 1.5, "1 4"},
                                               {"#555", 1.5, "6 4 1 4"}};
  const std::vector<Comparison> rules = compare(fit, overlay.level, overlay.z);
  std::vector<Fence> fences;
  for (std::size_t i = 1; i < rules.size(); ++i) {
    if (!rules[i].share) continue;
    const std::string share = number_text(100 * *rules[i].share, 3);
    fences.push_back({rules[i], {std::string(kNames[i - 1]) + ": " + share + "%", kPens[i - 1]}});
  }
  return fences;
}

// A fence beyond the data is part of the comparison, so the axis reaches for it.
Extent with_fences(Extent extent, const std::vector<Fence>& fences, const Fit& fit) {
  const Span reach = extent.bulk.padded(extent.bulk.part(0.5));
  const double spare = extent.bulk.part(0.02);
  for (const Fence& fence : fences) {
    for (const double value : {*fence.rule.low, *fence.rule.high}) {
      const double at = fit.position_of(value);
      if (!std::isfinite(at)) continue;
      Span& span = at >= reach.low && at <= reach.high ? extent.bulk : extent.all;
      span = span.joined(Span{at, at}.padded(spare));
    }
  }
  return extent;
}

}  // namespace

std::string density_plot(Fit& given, const Layout& layout, double fraction,
                         const std::optional<Overlay>& overlay) {
  layout.check();
  check_fraction(fraction);
  OneTurn turn(given);
  Fit& fit = turn.fit();
  const Sample& sample = fit.sample();
  const std::vector<Fence> fences = overlay ? fences_of(fit, *overlay) : std::vector<Fence>();
  std::string note = rows_text(sample.rows, sample.invalid);
  if (fit.empty()) return blank_plot(layout, note);

  const Axis axis(layout.framed(with_fences(extent_of(fit), fences, fit)));
  const Profile profile(fit, axis, layout.width);
  const Ranges shaded = most_probable_range(fit, fraction);
  const Ranges mpr95 = most_probable_range(fit, 0.95);
  constexpr Pen kThick{kMostProbable, 6};
  constexpr Pen kThin{kInk, 1.5};

  if (!profile.bars && !fit.options().is_knn()) {
    note += ", bandwidth " + number_text(fit.bandwidth(), 3);
  }
  if (axis.is_log()) note += ", log scale";
  std::vector<Key> keys = {{number_text(100 * fraction, 6) + "% MPR: " + ranges_text(shaded, axis),
                            kThick, Key::Shape::area},
                           {"95% MPR: " + ranges_text(mpr95, axis), kThin}};
  add_outlier_keys(keys, sample.rows, profile.flagged, Key::Shape::area);
  keys[2].starts_line = true;
  for (const Fence& fence : fences) keys.push_back(fence.key);
  if (!fences.empty()) note += ", fences at level " + to_text(overlay->level);

  const Frame frame{.x = axis,
                    .y = height_axis(profile.peak, 1.1),
                    .y_label = height_label(profile.bars, axis.is_log()),
                    .note = note,
                    .keys = keys,
                    .under = kRug};
  Painter painter(layout, frame, profile);
  painter.density(shaded);
  painter.range(mpr95, kThin);
  painter.range(shaded, kThick);
  for (const Fence& fence : fences) {
    painter.fence(*fence.rule.low, fence.key.pen);
    painter.fence(*fence.rule.high, fence.key.pen);
  }
  const Sample positions{fit.positions(), sample.counts, sample.rows};
  painter.strip({0, axis.bulk_places().low}, positions.within(axis.bulk().low, HUGE_VAL).invalid);
  painter.strip({axis.bulk_places().high, 1},
                positions.within(-HUGE_VAL, axis.bulk().high).invalid);
  return painter.finish();
}

}  // namespace pdr::plot
