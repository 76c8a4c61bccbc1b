#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "core/base/memory.hpp"
#include "core/gauss/kernels.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// Sums of exp(-u^2 / 2) over a sample, u being the distance in bandwidths, in linear time and to
// about twelve digits of max(sum, 1).
//
// This is the fast Gauss transform (Greengard and Strain 1991) on cells one bandwidth wide:
// 1. The values in each cell are reduced to a few moments about the cell's centre.
// 2. The moments of the cells within reach are translated into one Taylor polynomial for a cell.
// 3. That polynomial gives the sum at every target in the cell.
// Only occupied cells are visited, so a long tail costs no more than its rows. Sparse stretches and
// small samples are summed directly.
class GaussSum {
 public:
  // The sample's values may repeat. The sample must outlive this object, and the bandwidth h
  // must be positive and below 1e300.
  GaussSum(const Sample& sample, double h);

  // At each of the sample's values, the sum over all rows but one of that value's own.
  Vector<double> over_others();

  // The sum at t over all rows. After the first call in t's cell, a call takes constant time.
  double at(double t);

  // The values within `distance` of t.
  [[nodiscard]] Sample near(double t, double distance) const;

  // Beyond this many bandwidths, all the rows together add less than 1e-14.
  [[nodiscard]] double reach() const { return reach_; }

 private:
  using Cell = std::int64_t;
  class MomentCache;

  [[nodiscard]] std::optional<Cell> cell_of(double x) const;
  [[nodiscard]] gauss::Centre centre_of(Cell cell) const;
  [[nodiscard]] std::size_t end_of(Cell cell, std::size_t from) const;
  [[nodiscard]] gauss::Series polynomial_of(Cell cell, std::size_t from, MomentCache& cache) const;

  Sample sample_;
  double h_;
  double reach_;
  std::map<Cell, gauss::Series, std::less<>, Allocator<std::pair<const Cell, gauss::Series>>>
      polynomials_;
};

}  // namespace pdr
