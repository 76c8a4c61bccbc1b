#pragma once

#include <optional>

#include "core/density/estimator.hpp"
#include "core/density/neighbours.hpp"
#include "core/density/rescaled.hpp"
#include "core/gauss/balloon_sum.hpp"

namespace pdr {

// The Gaussian kernel, with the distance from x to its k-th nearest row as the bandwidth at x: the
// balloon estimate of Terrell and Scott 1992.
//
// Densities here span any number of orders of magnitude, so a score is a density's logarithm,
// shifted to be at most 0. A new value scores as it would as one more row: with a kernel of its
// own, and as one of its own k neighbours.
//
// Far out, the kernel grows so wide that it takes in the bulk, and the density rises again. Where
// the density is even, the kernels sum to 1.25 k. So a damped score counts little of a sum beyond
// 2 k, and falls with the distance to the neighbours.
class Knn final : public Estimator {
 public:
  // The sample's values are not all equal.
  Knn(const Sample& sample, std::optional<double> k, bool damped);

  [[nodiscard]] Doubles scores() const override { return scores_; }
  [[nodiscard]] double density_of(std::size_t i) const override;
  [[nodiscard]] double density_for(double score) const override;
  double score_at(double x) override;
  double density_at(double x) override;
  std::optional<double> bandwidth_at(double x) override;
  [[nodiscard]] std::size_t first_doubtful_gap(std::size_t first, std::size_t last,
                                               double score) const override;
  [[nodiscard]] double ceiling_before(std::size_t i) const override;

  // The number of neighbours, and the bandwidth that another number would give at x.
  [[nodiscard]] double k() const { return k_; }
  [[nodiscard]] double bandwidth_with(double k, double x) const;

 private:
  [[nodiscard]] double width_at(double t, double k) const;
  [[nodiscard]] double score_from(double sum, double width) const;
  [[nodiscard]] double damping(double sum, double own_rows) const;
  [[nodiscard]] double drift_after(std::size_t i) const;

  Rescaled rescaled_;
  double rows_;
  double k_;
  bool damped_;
  double spread_;  // no target's root mean square u, weighted by the kernel, is above this bound
  Neighbours neighbours_;
  BalloonSum sum_;
  Vector<double> widths_;
  Vector<double> inner_widths_;  // the distances to neighbour k - 1
  double narrowest_ = HUGE_VAL;
  Vector<double> sums_;
  Vector<double> scores_;
};

}  // namespace pdr
