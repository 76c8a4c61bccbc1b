#pragma once

#include <span>

#include "core/joint/grid.hpp"
#include "core/joint/points.hpp"

namespace pdr {

// Below this size, a fast sum has too few digits left to order points by.
constexpr double kIsolatedSum = 1e-3;

// The kernel of one point at another, with a height of 1.
double kernel_between(const Grid& grid, Point2d a, Point2d b);

// Scores points that are far from all others. As for one column, the score of a sum S is
// -ln(-ln S): it is negative, keeps the order, and is finite at any distance.
//
// The rows that matter may lie anywhere, so it searches a k-d tree of the grid's cells.
class Isolation {
 public:
  // The points are those that the grid was given. Both must outlive this object.
  Isolation(const Grid& grid, const chebyshev::Cloud& points);

  // The score of `weight` times the sum over all points but the skipped ones.
  [[nodiscard]] double score(Point2d at, std::span<const Index> skipped = {},
                             double weight = 1) const;

 private:
  struct Box {
    Point2d low;
    Point2d high;
  };

  // A cell with its own bounds, and the bounds of all the cells in its part of the tree.
  struct Node {
    Box own;
    Box all;
    Index cell;
  };

  struct Search;

  void build(std::span<Node> nodes);

  const Grid& grid_;
  chebyshev::Cloud points_;
  Vector<Node> nodes_;
};

}  // namespace pdr
