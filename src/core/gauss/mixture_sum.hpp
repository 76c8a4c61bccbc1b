#pragma once

#include <span>

#include "core/gauss/stencil.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

// Gaussian kernels, each with its own position, weight and bandwidth.
struct Kernels {
  Vector<double> x;
  Vector<double> w;
  Vector<double> h;

  void add(double position, double weight, double bandwidth) {
    x.push_back(position);
    w.push_back(weight);
    h.push_back(bandwidth);
  }
};

// The sum of w exp(-u^2 / 2) over kernels that each have their own bandwidth.
//
// The axis is halved into panels. A kernel that is wider than a panel is smooth there, so it joins
// that panel's interpolating polynomial, which the panel's halves inherit. Only a few narrow
// kernels nearby are left to sum at each target. This is the downward pass of a multipole method by
// Chebyshev interpolation (Fong and Darve 2009, "The black-box fast multipole method").
class MixtureSum {
 public:
  // The kernels are roughly in order of position, and may be left out beyond `reach` bandwidths.
  // The targets are sorted and not empty, must outlive this object, and their range must not
  // overflow. Each panel ends at a target.
  MixtureSum(Kernels kernels, Doubles targets, double reach);

  [[nodiscard]] Vector<double> at_targets() const;
  [[nodiscard]] double at(double t) const;

 private:
  struct Polynomial {
    Stencil stencil;
    Stencil::Values values;
  };

  // The kernels from `first` up to `end` that are narrower than `widest`.
  struct Direct {
    Index first;
    Index end;
    double widest;
  };

  struct Panel {
    Polynomial wide;
    Direct narrow;
  };

  void split(std::size_t first, std::size_t last, const Polynomial* outer,
             std::span<const Index> candidates);
  [[nodiscard]] bool reaches(Index kernel, double low, double high) const;
  [[nodiscard]] double sum(const Direct& direct, double t) const;
  void evaluate(const Panel& panel, Doubles t, std::span<double> sums) const;

  Kernels kernels_;
  Doubles targets_;
  double reach_;
  Vector<Panel> panels_;  // empty if the kernels are few
  Vector<double> ends_;   // each panel's highest target
  Direct below_;          // the kernels that reach below the lowest panel
  Direct above_;          // the kernels that reach above the highest panel
};

}  // namespace pdr
