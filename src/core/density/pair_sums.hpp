// The sums over pairs of rows that the bandwidth selectors are made of. Throughout,
// u = (x_i - x_j) / h, and the sample's range does not overflow.
#pragma once

#include <array>

#include "core/tally/tally.hpp"

namespace pdr {

// Sums of phi and of its derivatives of order 2, 4 and 6.
using Derivatives = std::array<double, 4>;

// The same from sums of u^0, u^2, u^4 and u^6 times exp(-u^2 / 2).
Derivatives derivatives_from(const std::array<double, 4>& powers);

// After one pass over the sample, a sum takes time that follows the number of occupied bandwidths
// and not of values. The pass is repeated whenever h has about halved.
class PairSums {
 public:
  struct Sums {
    Derivatives narrow;  // at u
    Derivatives wide;    // at u / sqrt 2
  };

  // The sample must outlive this object.
  explicit PairSums(const Sample& sample);

  // Over all ordered pairs, each row with itself included.
  Sums at(double h);

  // The mean over the rows of the mean u^2 to the other rows, each weighted by phi(u).
  double mean_square_at(double h);

  // How many weighted values stood for the sample in the last sum, if it was condensed.
  [[nodiscard]] std::size_t terms() const { return nodes_.values.size(); }

 private:
  Sample condensed_for(double h);
  void add_cell(std::size_t first, std::size_t end);

  Sample sample_;
  double reach_;
  double cell_ = 0;  // the width that nodes_ was made with
  Tally nodes_;
};

}  // namespace pdr
