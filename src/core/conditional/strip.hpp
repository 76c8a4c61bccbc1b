#pragma once

#include <cstddef>
#include <memory>

#include "core/conditional/bin_series.hpp"
#include "core/conditional/neighbours.hpp"
#include "core/joint/fit.hpp"

namespace pdr {

// The conditional distributions of x for every `given` in one strip of a fit's grid.
//
// The values of x near the strip are cut into ascending bins, each of one value or else too light
// and narrow to matter to a rank.
class Strip : public BinSeries {
 public:
  static constexpr double kTied = 1e-9;  // densities closer than this, relatively, are equal

  struct Bin {
    Index first;  // of the fit's points
    Index last;
  };

  // `series` holds the weight of each strip from `reach` below this one, as a series in `given`.
  Strip(JointFit& fit, Axis::Cell y, std::span<const chebyshev::Series> series, Neighbours& near);

  [[nodiscard]] std::span<const Bin> bins() const { return bins_; }

  // The bin that holds this position on x and no other.
  [[nodiscard]] std::optional<std::size_t> bin_of(double x) const;

  // The bins that end at a gap wide enough for the density to sink in it.
  [[nodiscard]] std::span<const Index> before_gaps() const { return before_gaps_; }

  // The bins in whichever order answers soonest, for questions to which the order does not matter.
  BinSeries& any_order();

 private:
  Vector<double> cut_into_bins(JointFit& fit, const Neighbours& near,
                               const chebyshev::Series& budget);
  void add_densities(JointFit& fit, Axis::Cell y, Doubles middles);
  [[nodiscard]] bool has_many_turns() const;

  Vector<Bin> bins_;
  Vector<double> single_values_;  // the positions that have a bin to themselves
  Vector<Index> single_bins_;
  Vector<Index> before_gaps_;
  bool is_jagged_ = false;
  std::unique_ptr<BinSeries> by_shape_;
};

}  // namespace pdr
