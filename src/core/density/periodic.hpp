#pragma once

#include <memory>
#include <optional>

#include "core/density/circle.hpp"
#include "core/density/estimator.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

// The Gaussian kernel on a circle: an estimate on the line, over the angles of one turn and their
// copies beyond both seams.
//
// The sample keeps its values as they were given, so ranges are in the data's own terms and end at
// its seam. Values a whole turn apart get one score.
class Periodic final : public Estimator {
 public:
  // The options have a period.
  Periodic(const Sample& sample, const Options& options);

  [[nodiscard]] double bandwidth() const { return bandwidth_; }

  // The place in the sample of a value with the same angle, if there is one.
  [[nodiscard]] std::optional<std::size_t> index_of(double x) const;

  [[nodiscard]] Doubles scores() const override { return scores_; }
  [[nodiscard]] double density_of(std::size_t i) const override {
    return line_->density_of(places_[i]) * copies_;
  }
  [[nodiscard]] double density_for(double score) const override {
    return line_->density_for(score) * copies_;
  }
  double score_at(double x) override { return line_->score_at(circle_.wrap(x)); }
  double density_at(double x) override { return line_->density_at(circle_.wrap(x)) * copies_; }
  Bracket bracket_at(double x) override { return line_->bracket_at(circle_.wrap(x)); }
  [[nodiscard]] std::size_t first_doubtful_gap(std::size_t first, std::size_t last,
                                               double score) const override;
  [[nodiscard]] double ceiling_before(std::size_t i) const override;

 private:
  // Whether values i and i + 1 are neighbours on the line too.
  [[nodiscard]] bool adjoin(std::size_t i) const;

  Doubles values_;
  Circle circle_;
  double bandwidth_;
  Tally extended_;
  double copies_;  // the extended sample's rows, for each row of the sample
  std::unique_ptr<Estimator> line_;
  Vector<Index> places_;   // of the sample's values in the extended sample
  Vector<Index> sources_;  // the index in the sample of each extended value, if any
  Vector<double> scores_;
};

}  // namespace pdr
