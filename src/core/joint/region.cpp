#include "core/joint/region.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/base/error.hpp"
#include "core/base/math.hpp"
#include "core/density/gaussian.hpp"

namespace pdr {
namespace {

using chebyshev::Series;
using chebyshev::Square;

constexpr auto kSteps = static_cast<std::int64_t>(chebyshev::kTerms);  // nodes along a cell
constexpr std::size_t kMostCells = 50'000;

// A node of the lattice. (0, 0) is the lower left corner of cell (0, 0).
struct Node {
  std::int64_t y;
  std::int64_t x;

  bool operator==(const Node&) const = default;
  bool operator<(const Node& other) const { return std::tie(y, x) < std::tie(other.y, other.x); }
};

// Directions count anticlockwise from east.
Node moved(Node node, int direction) {
  constexpr std::array kEast = {1, 0, -1, 0};
  return {node.y + kEast[(direction + 3) % 4], node.x + kEast[direction % 4]};
}

// Follows the contours of the sum on a lattice, which exists only in the cells that it looks at.
class Tracer {
 public:
  Tracer(JointFit& fit, double threshold) : fit_(fit), threshold_(threshold) {
    for (std::int64_t k = 0; k < kSteps; ++k) {
      const Series terms = chebyshev::basis(offset_of(static_cast<double>(k)));
      for (std::size_t j = 0; j < terms.size(); ++j) bases_[j][k] = terms[j];
    }
  }

  // Traces every contour that has not been met yet with a node of this cell on its inside.
  void trace_in(Node cell) {
    for (std::int64_t i = 0; i < kSteps * kSteps; ++i) {
      const Node node{cell.y * kSteps + i / kSteps, cell.x * kSteps + i % kSteps};
      if (!inside(node) || inside(moved(node, 0)) || traced(node)) continue;
      trace_from(node);
    }
    // On a circle, the nodes of the last seam lie in a cell of their own.
    if (cell.x + 1 == fit_.x_axis().turn()) trace_in({cell.y, cell.x + 1});
    if (cell.y + 1 == fit_.y_axis().turn()) trace_in({cell.y + 1, cell.x});
  }

  Vector<Outline> take() {
    std::ranges::sort(found_, {}, [](const auto& each) {
      return std::tuple(each.second.is_hole, -each.first, each.second.vertices[0].x,
                        each.second.vertices[0].y);
    });
    Vector<Outline> outlines;
    for (auto& [area, outline] : found_) outlines.push_back(std::move(outline));
    return outlines;
  }

  // Whether the region may run on from this cell into its neighbour.
  bool leaves(Node cell, int direction) {
    for (std::int64_t k = 0; k < kSteps; ++k) {
      const std::int64_t edge = direction < 2 ? kSteps - 1 : 0;
      const bool upright = direction % 2 == 0;
      if (inside(
              {cell.y * kSteps + (upright ? k : edge), cell.x * kSteps + (upright ? edge : k)})) {
        return true;
      }
    }
    return false;
  }

 private:
  struct Patch {
    Square sums;                               // [x][y]
    std::array<std::uint16_t, kSteps> traced;  // a bit for each node's eastern edge
  };

  static double offset_of(double step) { return 2 * step / kSteps - 1; }

  Patch& patch_of(Node node) {
    const Node cell{node.y / kSteps, node.x / kSteps};
    if (last_ != nullptr && cell == last_cell_) return *last_;
    auto known = patches_.find(cell);
    if (known == patches_.end()) {
      Square along_y{};
      Patch patch{};
      chebyshev::add_product(fit_.sum().polynomial(cell.x, cell.y).data(), kSteps, bases_,
                             along_y.data());
      Square turned;
      for (std::int64_t i = 0; i < kSteps * kSteps; ++i) {
        turned[i / kSteps][i % kSteps] = bases_[i % kSteps][i / kSteps];
      }
      chebyshev::add_product(turned.data(), kSteps, along_y, patch.sums.data());
      known = patches_.emplace(cell, patch).first;
    }
    last_cell_ = cell;
    return *(last_ = &known->second);
  }

  [[nodiscard]] bool beyond_seam(Node node) const {
    const auto beyond = [](std::int64_t step, const GridAxis& axis) {
      return step < 0 || (axis.turn() > 0 && step > axis.turn() * kSteps);
    };
    return beyond(node.x, fit_.x_axis()) || beyond(node.y, fit_.y_axis());
  }

  double sum_at(Node node) { return patch_of(node).sums[node.x % kSteps][node.y % kSteps]; }
  bool inside(Node node) { return !beyond_seam(node) && sum_at(node) >= threshold_; }
  bool traced(Node node) {
    return (patch_of(node).traced[node.y % kSteps] >> node.x % kSteps & 1) != 0;
  }

  // Where the contour cuts the edge from a node inside, in steps of the lattice.
  Point2d crossing(Node node, int direction) {
    const Node next = moved(node, direction);
    double part = 0;
    if (!beyond_seam(next)) {
      const double high = math::log(sum_at(node));
      part = (high - math::log(threshold_)) / (high - math::log(std::max(sum_at(next), 1e-9)));
    }
    return {static_cast<double>(node.x) + part * static_cast<double>(next.x - node.x),
            static_cast<double>(node.y) + part * static_cast<double>(next.y - node.y)};
  }

  [[nodiscard]] Point2d value_at(Point2d steps) const {
    const auto on = [](const GridAxis& axis, double step) {
      const double cell = std::floor(step / kSteps);
      return axis.value_at({static_cast<GridAxis::Cell>(cell), offset_of(step - cell * kSteps)});
    };
    const double x = fit_.value_at(on(fit_.x_axis(), steps.x));
    const Options& options = fit_.options();
    return {options.period ? x : std::clamp(x, options.lowest_valid(), options.highest_valid()),
            on(fit_.y_axis(), steps.y)};
  }

  // Walks from edge to edge with the inside on its left.
  void trace_from(const Node start) {
    Outline outline{{}, false};
    const Point2d origin = crossing(start, 0);
    Point2d previous{0, 0};
    double area = 0;
    Node node = start;
    int direction = 0;
    do {
      poll_at(++steps_);
      if (direction == 0) patch_of(node).traced[node.y % kSteps] |= 1U << node.x % kSteps;
      const Point2d at = crossing(node, direction);
      const Point2d now{at.x - origin.x, at.y - origin.y};
      area += previous.x * now.y - now.x * previous.y;
      previous = now;
      const Point2d vertex = value_at(at);
      Vector<Point2d>& vertices = outline.vertices;
      if (vertices.empty() || vertex.x != vertices.back().x || vertex.y != vertices.back().y) {
        vertices.push_back(vertex);
      }
      const Node ahead = moved(node, direction + 1);
      if (!inside(ahead)) {
        direction = (direction + 1) % 4;
      } else if (const Node across = moved(ahead, direction); inside(across)) {
        node = across;
        direction = (direction + 3) % 4;
      } else {
        node = ahead;
      }
    } while (node != start || direction != 0);
    outline.is_hole = area < 0;
    found_.emplace_back(std::abs(area), std::move(outline));
  }

  JointFit& fit_;
  double threshold_;
  Square bases_;  // [term][node]
  std::map<Node, Patch, std::less<>, Allocator<std::pair<const Node, Patch>>> patches_;
  Node last_cell_{};
  Patch* last_ = nullptr;
  std::size_t steps_ = 0;
  Vector<std::pair<double, Outline>> found_;
};

// The sum that the outline follows. At its own density a peak has no area, and a point on the
// outline may fall on either side. Where that would lose a lone row or a common point, the outline
// moves out by more than the lattice can err.
double outline_sum(JointFit& fit, const Tie& last) {
  constexpr double kMargin = 0.007;
  const double common = std::max(2.0, 0.001 * fit.points().rows);
  const double least = 1 + sum_from_score(last.lowest);
  const Doubles scores = fit.scores();
  const Doubles counts = fit.points().counts;
  bool matters = least < 1.01 || (counts[last.lowest_at] > 1 && last.rows >= common);
  for (std::size_t i = 0; i < scores.size() && !matters; poll_at(++i)) {
    matters =
        counts[i] >= common && scores[i] >= last.lowest && fit.sum_of(i) < least * (1 + kMargin);
  }
  return least * (1 - (matters ? kMargin : 1e-6));
}

}  // namespace

Vector<Outline> most_probable_region(JointFit& fit, double fraction) {
  check_fraction(fraction);
  const Tie tie = fit.ranking().last_tie_within(fraction);
  Tracer tracer(fit, outline_sum(fit, tie));

  // The cells that hold the rows, and then those into which the region runs on.
  std::set<Node, std::less<>, Allocator<Node>> seen;
  Vector<Node> cells;
  const auto add = [&](Node cell) {
    if (seen.insert(cell).second) cells.push_back(cell);
    if (cells.size() <= kMostCells) return;
    throw Error(Fault::too_large,
                "the region for fraction " + to_text(fraction) + " spreads over more than " +
                    std::to_string(kMostCells) + " cells of 2 by 2 bandwidths",
                "Use a smaller fraction or wider bandwidths.");
  };
  for (const Grid::Strip& strip : fit.grid().strips()) {
    for (const Grid::Cell& cell : strip.cells) {
      poll();
      const auto held = [&](Index i) { return fit.scores()[i] >= tie.lowest; };
      if (std::ranges::any_of(fit.grid().places(cell), held)) add({strip.y, cell.x});
    }
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    tracer.trace_in(cells[i]);
    for (int direction = 0; direction < 4; ++direction) {
      const Node next = moved(cells[i], direction);
      if (!tracer.leaves(cells[i], direction)) continue;
      add({fit.y_axis().wrapped(next.y), fit.x_axis().wrapped(next.x)});
    }
  }
  return tracer.take();
}

}  // namespace pdr
