#pragma once

#include "core/density/estimator.hpp"
#include "core/tally/row_counts.hpp"

namespace pdr {

// The uniform kernel. A score is the number of other rows in [x - h / 2, x + h / 2).
//
// A value of a few rows that is alone in its window has a negative score instead, which falls with
// the distance to the nearest other value. Otherwise a gross error would tie with a whole long
// tail.
class Uniform final : public Estimator {
 public:
  Uniform(const Sample& sample, double bandwidth);

  [[nodiscard]] Doubles scores() const override { return scores_; }
  [[nodiscard]] double density_of(std::size_t i) const override;
  [[nodiscard]] double density_for(double score) const override;
  double score_at(double x) override;
  double density_at(double x) override;
  [[nodiscard]] std::size_t first_doubtful_gap(std::size_t first, std::size_t last,
                                               double score) const override;
  [[nodiscard]] double ceiling_before(std::size_t i) const override;

  // The rows that are in the windows of both a and b.
  [[nodiscard]] double rows_in_both(double a, double b) const;

 private:
  [[nodiscard]] double lower_edge(double x) const;
  [[nodiscard]] double upper_edge(double x) const;
  [[nodiscard]] double as_decimal(double edge) const;
  [[nodiscard]] double rows_near_value(std::size_t i) const;
  [[nodiscard]] double lone_score(std::size_t below, std::size_t above, double x,
                                  double rows) const;

  Sample sample_;
  double bandwidth_;
  RowCounts rows_;
  Vector<double> passed_;  // the rows below each value's window
  Vector<double> scores_;
};

}  // namespace pdr
