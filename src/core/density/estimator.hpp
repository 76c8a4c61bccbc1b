#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <numbers>
#include <optional>

#include "core/base/memory.hpp"
#include "core/density/options.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// The standard Normal density at 0, and the integral of its square.
constexpr double kKernelPeak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
constexpr double kRoughness = std::numbers::inv_sqrtpi / 2;

// A density estimate over a sample whose values are on the options' scale.
//
// Ranks come from scores, not from densities. A fitted value's score rises with its density but
// compares fairly with the score of a new value, which has no kernel of its own in the sum. A
// remote value of a few rows scores as remote (see copies.hpp). Two scores are tied within 1e-10 (1
// + max(score, 0)).
class Estimator : public OnHost {
 public:
  struct Bracket {
    double low;
    double high;
  };

  Estimator() = default;
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;
  virtual ~Estimator() = default;

  // The scores and densities of the sample's values.
  [[nodiscard]] virtual Doubles scores() const = 0;
  [[nodiscard]] virtual double density_of(std::size_t i) const = 0;

  // The least density that a row with this score can have.
  [[nodiscard]] virtual double density_for(double score) const = 0;

  // The score and density of a value that is not in the sample.
  virtual double score_at(double x) = 0;
  virtual double density_at(double x) = 0;

  // Bounds on score_at(x), for estimators that can give them much sooner than the score.
  virtual Bracket bracket_at(double x) {
    const double score = score_at(x);
    return {score, score};
  }

  // The bandwidth near x, for estimators in which it varies.
  virtual std::optional<double> bandwidth_at(double /*x*/) { return std::nullopt; }

  // The first i in [first, last) for which a new value between values i and i + 1 might score no
  // more than `score`, or be less dense than density_for(score); or else `last`. It only saves
  // work, so the answer `first` is always right.
  [[nodiscard]] virtual std::size_t first_doubtful_gap(std::size_t first, std::size_t /*last*/,
                                                       double /*score*/) const {
    return first;
  }

  // No new value between values i - 1 and i scores more than this ceiling. With i = 0 or the
  // sample's size, it covers every value beyond an end. It only saves work, so infinity is right.
  [[nodiscard]] virtual double ceiling_before(std::size_t /*i*/) const { return HUGE_VAL; }

  // Bounds on the scores of the new values from a to b, between which no fitted value lies.
  virtual Bracket bracket_between(double /*a*/, double /*b*/) { return {-HUGE_VAL, HUGE_VAL}; }
};

// The sample is not empty, and must outlive the estimator.
std::unique_ptr<Estimator> make_estimator(const Sample& sample, double bandwidth,
                                          const Options& options);

}  // namespace pdr
