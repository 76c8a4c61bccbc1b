// Two columns as their sorted distinct points and counts: what a tally is to one column.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "core/base/memory.hpp"
#include "core/density/options.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

constexpr double kMostPointRows = 2e9;  // the joint sums keep their accuracy up to here

struct Point2d {
  double x;
  double y;
};

// Ascending by x, and then by y.
struct Points {
  Vector<double> xs;
  Vector<double> ys;
  Vector<double> counts;
  double rows = 0;     // the sum of the counts
  double invalid = 0;  // rows that were left out

  [[nodiscard]] std::size_t size() const { return xs.size(); }
  [[nodiscard]] bool empty() const { return xs.empty(); }
  [[nodiscard]] std::optional<std::size_t> index_of(Point2d point) const;
};

// Which points take part in a fit. The limits and the scale are those of x.
class ValidPoints {
 public:
  // Throws if an option has no meaning for two columns.
  explicit ValidPoints(const Options& options);

  [[nodiscard]] bool contains(Point2d p) const {
    return p.x >= lowest_ && p.x <= highest_ && p.y - p.y == 0;
  }

 private:
  double lowest_;
  double highest_;
};

// The coordinates must be finite. Without counts, each is one row. `places`, unless it is empty,
// receives where each went.
Points points_of(Doubles xs, Doubles ys, Doubles counts = {}, std::span<Index> places = {});

// Builds points from rows and from parts, in memory that follows the number of distinct points.
class PointAccumulator {
 public:
  void add(Point2d valid);
  void add_invalid() { ++points_.invalid; }
  void add(const Points& part);

  // Everything so far. More may be added afterwards.
  const Points& points();

 private:
  void settle_if_full();

  Points points_;
  Points pending_;  // in any order, and without counts while each is 1
};

}  // namespace pdr
