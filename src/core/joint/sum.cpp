#include "core/joint/sum.hpp"

#include <bit>

namespace pdr {
namespace {

using chebyshev::Cloud;
using chebyshev::kTerms;
using chebyshev::Series;
using chebyshev::Square;

// Building a cell's polynomial takes about as long as this many direct terms.
constexpr std::size_t kPolynomialCost = 1024;
// Fewer points than this are translated one by one, and their moments take no memory.
constexpr std::size_t kFewestForMoments = 8;

}  // namespace

void JointSum::focus_on(GridAxis::Cell y) {
  if (y == strip_) return;
  strip_ = INT64_MIN;
  near_strips_.clear();
  const int reach = grid_.y_axis().reach();
  for (int offset = -reach; offset <= reach; ++offset) {
    near_strips_.push_back(grid_.strip(y + offset));
  }
  strip_ = y;
}

const Square& JointSum::moments_of(const Grid::Cell& cell) {
  auto known = moments_.find(cell.first);
  if (known == moments_.end()) {
    const Square moments = chebyshev::moments(grid_.cloud(cell));
    known = moments_.emplace(cell.first, moments).first;
  }
  return known->second;
}

const JointSum::Stack& JointSum::stack_at(GridAxis::Cell x) {
  const GridAxis& y_axis = grid_.y_axis();
  if (stacks_.empty()) stacks_.resize(std::bit_ceil(2U * grid_.x_axis().reach() + 1));
  Stack& stack = stacks_[static_cast<std::size_t>(x) & (stacks_.size() - 1)];
  if (stack.key == Key(x, strip_)) return stack;
  stack.key.first = INT64_MIN;
  stack.empty = true;

  std::array<Series, 4 * kFewestForMoments> on_x;
  std::array<Series, 4 * kFewestForMoments> on_y;
  std::size_t loose = 0;
  const auto add_loose = [&] {
    chebyshev::add_transposed_product(on_x.data(), on_y.data(), std::exchange(loose, 0),
                                      stack.terms);
  };
  for (int offset = -y_axis.reach(); offset <= y_axis.reach(); ++offset) {
    const auto strip = near_strips_[offset + y_axis.reach()];
    grid_.for_each_near(strip, x, 0, [&](const Grid::Cell& cell, int /*offset*/) {
      if (std::exchange(stack.empty, false)) stack.terms = {};
      const Square& translation = y_axis.translation(offset);
      if (cell.size() >= kFewestForMoments) {
        chebyshev::add_product(moments_of(cell).data(), kTerms, translation, stack.terms.data());
        return;
      }
      if (loose + cell.size() > on_x.size()) add_loose();
      const Cloud cloud = grid_.cloud(cell);
      std::array<Series, kFewestForMoments> bases;
      for (std::size_t i = 0; i < cell.size(); ++i) {
        bases[i] = chebyshev::basis(cloud.y[i]);
        on_x[loose + i] = chebyshev::basis(cloud.x[i]);
        if (cloud.w[i] != 1) {
          for (double& term : bases[i]) term *= cloud.w[i];
        }
        on_y[loose + i] = {};
      }
      chebyshev::add_product(bases.data(), cell.size(), translation, &on_y[loose]);
      loose += cell.size();
    });
  }
  if (loose > 0) add_loose();
  stack.key = {x, strip_};
  return stack;
}

Square JointSum::polynomial(GridAxis::Cell x, GridAxis::Cell y) {
  poll();
  focus_on(y);
  const GridAxis& x_axis = grid_.x_axis();
  Square sum{};
  for (int offset = -x_axis.reach(); offset <= x_axis.reach(); ++offset) {
    const Stack& stack = stack_at(x + offset);
    if (stack.empty) continue;
    chebyshev::add_transposed_product(x_axis.translation(offset).data(), stack.terms.data(), kTerms,
                                      sum);
  }
  return sum;
}

// Collects the points within reach of cell x of the strip in focus, unless there are too many.
bool JointSum::gather_near(GridAxis::Cell x, std::size_t most) {
  const GridAxis& x_axis = grid_.x_axis();
  const GridAxis& y_axis = grid_.y_axis();
  std::size_t size = 0;
  for (const auto strip : near_strips_) {
    grid_.for_each_near(strip, x, x_axis.reach(),
                        [&](const Grid::Cell& cell, int /*offset*/) { size += cell.size(); });
    if (size > most) return false;
  }
  for (Vector<double>* each : {&near_x_, &near_y_, &near_counts_}) each->resize(size);
  size = 0;
  int y_offset = -y_axis.reach();
  for (const auto strip : near_strips_) {
    grid_.for_each_near(strip, x, x_axis.reach(), [&](const Grid::Cell& cell, int x_offset) {
      const Cloud cloud = grid_.cloud(cell);
      for (std::size_t i = 0; i < cell.size(); ++i, ++size) {
        near_x_[size] = (cloud.x[i] + 2 * x_offset) * x_axis.radius();
        near_y_[size] = (cloud.y[i] + 2 * y_offset) * y_axis.radius();
        near_counts_[size] = cloud.w[i];
      }
    });
    ++y_offset;
  }
  return true;
}

double JointSum::sum_gathered(double x_offset, double y_offset) const {
  return chebyshev::sum_directly({near_x_, near_y_, near_counts_},
                                 x_offset * grid_.x_axis().radius(),
                                 y_offset * grid_.y_axis().radius());
}

Vector<double> JointSum::over_others() {
  Vector<double> sums(grid_.cells().back().end);
  Vector<double> in_cell;
  for (const Grid::Strip& strip : grid_.strips()) {
    for (const Grid::Cell& cell : strip.cells) {
      poll();
      focus_on(strip.y);
      const Cloud cloud = grid_.cloud(cell);
      in_cell.resize(cell.size());
      if (gather_near(cell.x, kPolynomialCost / (cell.size() + 1))) {
        for (std::size_t i = 0; i < cell.size(); ++i) {
          in_cell[i] = sum_gathered(cloud.x[i], cloud.y[i]);
        }
      } else {
        chebyshev::evaluate(polynomial(cell.x, strip.y), cloud.x, cloud.y, in_cell.data());
      }
      const auto places = grid_.places(cell);
      for (std::size_t i = 0; i < places.size(); ++i) sums[places[i]] = in_cell[i] - 1;
    }
  }
  return sums;
}

double JointSum::at(GridAxis::Place x, GridAxis::Place y) {
  auto known = polynomials_.find(Key(x.cell, y.cell));
  if (known == polynomials_.end()) {
    // Decided by the cell and not by the point, so that earlier calls never change an answer.
    focus_on(y.cell);
    if (gather_near(x.cell, kPolynomialCost / 4)) return sum_gathered(x.offset, y.offset);
    known = polynomials_.emplace(Key(x.cell, y.cell), polynomial(x.cell, y.cell)).first;
  }
  const Series on_x = chebyshev::basis(x.offset);
  Series on_y{};
  chebyshev::add_product(&on_x, 1, known->second, &on_y);
  return std::max(0.0, chebyshev::dot(on_y, chebyshev::basis(y.offset)));
}

}  // namespace pdr
