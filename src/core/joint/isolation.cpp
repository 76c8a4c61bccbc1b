#include "core/joint/isolation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/math.hpp"

namespace pdr {
namespace {

// Beyond this squared distance, the nearest row alone fixes the first ten digits of ln S.
constexpr double kRemote = 1e14;
// Rows further than the nearest by this much in squared distance add nothing.
constexpr double kSlack = 80;

// Distances along one axis, in bandwidths times 2^shift.
class Ruler {
 public:
  Ruler(const GridAxis& axis, int shift)
      : unit_(axis.kernel_width() > 1 || shift > 0 ? 0.5 : 1),
        h_(shift > 0 ? std::ldexp(axis.kernel_width(), shift) * unit_
                     : axis.kernel_width() * unit_),
        period_(axis.circle().value_or(Circle{HUGE_VAL, 0}).period * unit_) {}

  [[nodiscard]] double to(double value, double from) const {
    const double along = std::abs(value * unit_ - from * unit_);
    return (along > period_ / 2 ? period_ - along : along) / h_;
  }

  [[nodiscard]] double to(double low, double high, double from) const {
    return from >= low && from <= high ? 0 : std::min(to(low, from), to(high, from));
  }

 private:
  double unit_;
  double h_;
  double period_;
};

}  // namespace

double kernel_between(const Grid& grid, Point2d a, Point2d b) {
  const double u = Ruler(grid.x_axis(), 0).to(a.x, b.x);
  const double v = Ruler(grid.y_axis(), 0).to(a.y, b.y);
  return math::exp(-(u * u + v * v) / 2);
}

// Finds the nearest row, and the sum over the rows relative to its kernel.
struct Isolation::Search {
  const Isolation& tree;
  Point2d at;
  std::span<const Index> skipped;
  Ruler x;
  Ruler y;
  double slack;
  double nearest = HUGE_VAL;  // squared distance
  double relative_sum = 0;

  [[nodiscard]] double squared_distance(const Box& box) const {
    const double u = x.to(box.low.x, box.high.x, at.x);
    const double v = y.to(box.low.y, box.high.y, at.y);
    return u * u + v * v;
  }

  [[nodiscard]] double squared_distance(std::span<const Node> nodes) const {
    return nodes.empty() ? HUGE_VAL : squared_distance(nodes[nodes.size() / 2].all);
  }

  [[nodiscard]] bool matters(double squared) const {
    return squared < (nearest < kRemote ? nearest + slack : nearest * (1 - 1e-14));
  }

  void add(const Grid::Cell& cell) {
    std::size_t step = 0;
    for (const Index i : tree.grid_.places(cell)) {
      poll_at(step++);
      const double u = x.to(tree.points_.x[i], at.x);
      const double v = y.to(tree.points_.y[i], at.y);
      const double squared = u * u + v * v;
      if (!matters(squared) || std::ranges::count(skipped, i) > 0) continue;
      if (squared < nearest) {
        relative_sum = relative_sum * math::exp((squared - nearest) / 2) + tree.points_.w[i];
        nearest = squared;
      } else {
        relative_sum += tree.points_.w[i] * math::exp((nearest - squared) / 2);
      }
    }
  }

  void visit(std::span<const Node> nodes) {
    const Node& middle = nodes[nodes.size() / 2];
    std::array sides = {nodes.first(nodes.size() / 2), nodes.subspan(nodes.size() / 2 + 1)};
    std::array distances = {squared_distance(sides[0]), squared_distance(sides[1])};
    const std::size_t nearer = distances[1] < distances[0] ? 1 : 0;
    if (matters(distances[nearer])) visit(sides[nearer]);
    if (matters(squared_distance(middle.own))) add(tree.grid_.cells()[middle.cell]);
    if (matters(distances[1 - nearer])) visit(sides[1 - nearer]);
  }
};

Isolation::Isolation(const Grid& grid, const chebyshev::Cloud& points)
    : grid_(grid), points_(points), nodes_(grid.cells().size()) {
  for (Index c = 0; c < nodes_.size(); ++c) {
    // Along x, a cell's points are in order.
    const auto places = grid.places(grid.cells()[c]);
    Box box{{points.x[places.front()], HUGE_VAL}, {points.x[places.back()], -HUGE_VAL}};
    for (const Index i : places) {
      box.low.y = std::min(box.low.y, points.y[i]);
      box.high.y = std::max(box.high.y, points.y[i]);
    }
    nodes_[c] = {box, box, c};
    poll();
  }
  build(nodes_);
}

void Isolation::build(std::span<Node> nodes) {
  Box all{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
  for (const Node& node : nodes) {
    all = {{std::min(all.low.x, node.own.low.x), std::min(all.low.y, node.own.low.y)},
           {std::max(all.high.x, node.own.high.x), std::max(all.high.y, node.own.high.y)}};
  }
  const bool wide = (all.high.x - all.low.x) / grid_.x_axis().kernel_width() >
                    (all.high.y - all.low.y) / grid_.y_axis().kernel_width();
  const std::size_t half = nodes.size() / 2;
  std::size_t steps = 0;
  std::ranges::nth_element(nodes, nodes.begin() + half, {}, [&](const Node& node) {
    poll_at(steps++);
    return wide ? node.own.low.x : node.own.low.y;
  });
  if (nodes.size() > 64) poll();
  if (half > 0) build(nodes.first(half));
  if (half + 1 < nodes.size()) build(nodes.subspan(half + 1));
  nodes[half].all = all;
}

double Isolation::score(Point2d at, std::span<const Index> skipped, double weight) const {
  // A squared distance may overflow, and is then measured in larger units.
  constexpr int kStep = 480;
  for (int shift = 0; shift <= 4 * kStep; shift += kStep) {
    Search search{*this,
                  at,
                  skipped,
                  {grid_.x_axis(), shift},
                  {grid_.y_axis(), shift},
                  shift == 0 ? kSlack : 0};
    search.visit(nodes_);
    if (search.nearest == HUGE_VAL) continue;
    if (shift > 0 || search.nearest > kRemote) {
      return -math::log(search.nearest / 2) - 2 * shift * std::numbers::ln2;
    }
    return -math::log(std::max(search.nearest / 2 - math::log(weight * search.relative_sum),
                               -math::log(kIsolatedSum)));
  }
  return -1e4;  // there is no other row
}

}  // namespace pdr
