#pragma once

#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "core/joint/grid.hpp"

namespace pdr {

// Sums of exp(-d^2 / 2) over the points of a grid, d being the distance in bandwidths, in linear
// time. They are right to about ten digits of max(sum, 1), and to seven beside a great spike.
//
// This is a fast Gauss transform. A cell's points become Chebyshev moments, those of its
// neighbours are translated along y and then along x, and the result is a polynomial on the cell.
// Where few points are near, they are summed directly.
class JointSum {
 public:
  // The grid must outlive this object.
  explicit JointSum(const Grid& grid) : grid_(grid) {}

  // At each point, in the order given to the grid, the sum over all rows but one of its own.
  Vector<double> over_others();

  // The sum over all rows. After the first call nearby, its time does not depend on their number.
  double at(GridAxis::Place x, GridAxis::Place y);

  // The sum throughout a cell. It is quickest when asked along a strip.
  chebyshev::Square polynomial(GridAxis::Cell x, GridAxis::Cell y);

 private:
  using Key = std::pair<GridAxis::Cell, GridAxis::Cell>;

  // What the cells with one number on x add to a strip: moments on x, a series on y.
  struct Stack {
    Key key{INT64_MIN, 0};
    bool empty = true;
    chebyshev::Square terms;
  };

  void focus_on(GridAxis::Cell y);
  const Stack& stack_at(GridAxis::Cell x);
  const chebyshev::Square& moments_of(const Grid::Cell& cell);
  bool gather_near(GridAxis::Cell x, std::size_t most);
  [[nodiscard]] double sum_gathered(double x_offset, double y_offset) const;

  const Grid& grid_;
  GridAxis::Cell strip_ = INT64_MIN;
  Vector<std::span<const Grid::Cell>> near_strips_;  // from `reach` below the strip in focus
  Vector<Stack> stacks_;
  Vector<double> near_x_;  // in bandwidths from the middle of a cell
  Vector<double> near_y_;
  Vector<double> near_counts_;
  template <class K>
  using Squares =
      std::map<K, chebyshev::Square, std::less<>, Allocator<std::pair<const K, chebyshev::Square>>>;
  Squares<Index> moments_;  // by a cell's first point
  Squares<Key> polynomials_;
};

}  // namespace pdr
