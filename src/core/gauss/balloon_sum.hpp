#pragma once

#include "core/gauss/stencil.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// Sums of exp(-u^2 / 2) over a sample, where each target has its own bandwidth.
//
// A binary tree over the values condenses each of its nodes to a stencil. A target uses the largest
// nodes that are narrower than its bandwidth, so its cost does not follow the rows within reach.
// This is the upward pass of a multipole method by Chebyshev interpolation (Fong and Darve 2009,
// "The black-box fast multipole method").
class BalloonSum {
 public:
  // Values beyond `reach` bandwidths may be left out. The sample must outlive this object, and its
  // range must not overflow.
  BalloonSum(const Sample& sample, double reach) : sample_(sample), reach_(reach) {}

  // The sum at t, with the bandwidth h.
  double at(double t, double h);

  // The sum at each of the sample's values, the i-th with the bandwidth h[i].
  Vector<double> at_values(Doubles h);

 private:
  struct Node {
    double width;  // never less than a child's width
    Stencil::Values points;
    Stencil::Values weights;
  };

  // Weighted points that stand for the values from low to high, for bandwidths from h up. The next
  // call overwrites them.
  Sample sources(double low, double high, double h);
  void build_tree();

  Sample sample_;
  double reach_;
  Vector<Vector<Node>> levels_;  // the leaves first
  Tally gathered_;
};

}  // namespace pdr
