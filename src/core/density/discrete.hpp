#pragma once

#include "core/density/estimator.hpp"

namespace pdr {

// The density is a value's share of the rows. A score is the number of other rows with the value,
// so a new value ties with those that were seen once.
class Discrete final : public Estimator {
 public:
  explicit Discrete(const Sample& sample) : sample_(sample), scores_(sample.size()) {
    for (std::size_t i = 0; i < scores_.size(); poll_at(++i)) scores_[i] = sample.counts[i] - 1;
  }

  [[nodiscard]] Doubles scores() const override { return scores_; }
  [[nodiscard]] double density_of(std::size_t i) const override {
    return sample_.counts[i] / sample_.rows;
  }
  [[nodiscard]] double density_for(double score) const override {
    return (score + 1) / sample_.rows;
  }
  double score_at(double /*x*/) override { return 0; }
  double density_at(double /*x*/) override { return 0; }
  [[nodiscard]] double ceiling_before(std::size_t /*i*/) const override { return 0; }

 private:
  Sample sample_;
  Vector<double> scores_;
};

}  // namespace pdr
