#pragma once

#include "core/base/math.hpp"
#include "core/density/copies.hpp"
#include "core/density/estimator.hpp"
#include "core/density/rescaled.hpp"
#include "core/gauss/sum.hpp"

namespace pdr {

// The sum that a Gaussian score stands for.
inline double sum_from_score(double score) {
  return score >= 0 ? score : math::exp(-math::exp(-score));
}

// The Gaussian kernel with one bandwidth: the estimate of Shao et al. 2018.
//
// A score is the sum S of exp(-u^2 / 2) over the other rows. An isolated value's S vanishes beside
// its own kernel, and further out it underflows, so there the score is -ln(-ln S). That is
// negative, keeps the order, and is finite at any distance.
class Gaussian final : public Estimator {
 public:
  Gaussian(const Sample& sample, double bandwidth) : Gaussian(sample, bandwidth, sample.rows) {}

  // For a sample that holds a group's rows more than once, as the turns of a circle do.
  Gaussian(const Sample& sample, double bandwidth, double group_rows);

  [[nodiscard]] Doubles scores() const override { return scores_; }
  [[nodiscard]] double density_of(std::size_t i) const override;
  [[nodiscard]] double density_for(double score) const override;
  double score_at(double x) override;
  double density_at(double x) override;
  Bracket bracket_at(double x) override;
  [[nodiscard]] std::size_t first_doubtful_gap(std::size_t first, std::size_t last,
                                               double score) const override;
  [[nodiscard]] double ceiling_before(std::size_t i) const override;
  Bracket bracket_between(double a, double b) override;

  // The sum of exp(-u^2 / 2) over all rows, at one of the sample's values and anywhere.
  [[nodiscard]] double sum_of(std::size_t i) const {
    if (scores_[i] >= kMostFew) return 1 + scores_[i];
    return 1 + sum_with_copies(sum_from_score(scores_[i]), few_copies(i));
  }
  double sum_at(double x) { return sum_.at(x * unit_); }

 private:
  [[nodiscard]] double density_from(double sum) const;

  // The other rows of value i, if they are few, or else 0.
  [[nodiscard]] double few_copies(std::size_t i) const {
    return are_few(sample_.counts[i], group_rows_) ? sample_.counts[i] - 1 : 0;
  }

  // From the values before index `below` and those from index `above` on.
  [[nodiscard]] double isolated_score(double t, std::size_t below, std::size_t above,
                                      double copies) const;
  [[nodiscard]] double score_from(double half_gap, double relative_sum) const;

  double group_rows_;
  double bandwidth_;
  double unit_;  // 1, unless the bandwidth is so wide that distances within its reach overflow
  double h_;
  Rescaled rescaled_;
  Sample sample_;
  GaussSum sum_;
  Vector<double> scores_;
};

// The first gap in [first, last) where a sum of Gaussian kernels might sag below `floor`, given
// lower bounds on it at the values; or else `last`. The kernels bend no more than this many of
// height 1 and bandwidth h.
std::size_t first_sagging_gap(Doubles values, Doubles sums, double h, double kernels,
                              std::size_t first, std::size_t last, double floor);

}  // namespace pdr
