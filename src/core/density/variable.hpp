#pragma once

#include "core/density/gaussian.hpp"
#include "core/density/rescaled.hpp"
#include "core/gauss/mixture_sum.hpp"

namespace pdr {

// The Gaussian kernel with a bandwidth for each row, inversely as the root of a pilot density
// (Abramson 1982).
//
// A row whose pilot sum is P has a kernel sqrt P times as narrow and as high as a lone row's. A
// score is the sum of all kernels in lone rows' heights, less 1. A new value scores with the kernel
// that it would have as one more row. Values that the others add nothing to take the pilot's score,
// which orders them by remoteness.
class Variable final : public Estimator {
 public:
  // A scaled estimator's bandwidths have the pilot's as their geometric mean.
  Variable(const Sample& sample, double bandwidth, bool scaled);

  [[nodiscard]] Doubles scores() const override { return scores_; }
  [[nodiscard]] double density_of(std::size_t i) const override;
  [[nodiscard]] double density_for(double score) const override;
  double score_at(double x) override;
  double density_at(double x) override;
  std::optional<double> bandwidth_at(double x) override;
  [[nodiscard]] std::size_t first_doubtful_gap(std::size_t first, std::size_t last,
                                               double score) const override;
  [[nodiscard]] double ceiling_before(std::size_t i) const override;

 private:
  [[nodiscard]] double lone_bandwidth(bool scaled) const;
  [[nodiscard]] double width_for(double height) const;
  [[nodiscard]] double density_from(double sum) const;
  [[nodiscard]] double few_copies(std::size_t i) const;
  [[nodiscard]] double sum_of(std::size_t i) const;
  Kernels kernels();
  bool add_condensed(Kernels& kernels, std::size_t first, std::size_t end);

  Rescaled rescaled_;
  double bandwidth_;
  Gaussian pilot_;
  double widest_;         // a lone row's bandwidth
  double curvature_ = 0;  // the sum of the rows' heights cubed
  MixtureSum sum_;
  Vector<double> scores_;
};

}  // namespace pdr
