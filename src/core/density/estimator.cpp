#include "core/density/estimator.hpp"

#include <limits>

#include "core/density/discrete.hpp"
#include "core/density/gaussian.hpp"
#include "core/density/knn.hpp"
#include "core/density/uniform.hpp"
#include "core/density/variable.hpp"

namespace pdr {
namespace {

// All values are equal and the bandwidth is 0.
class PointMass final : public Estimator {
 public:
  explicit PointMass(const Sample& sample)
      : value_(sample.values.front()), scores_(sample.size(), sample.rows - 1) {}

  [[nodiscard]] Doubles scores() const override { return scores_; }
  [[nodiscard]] double density_of(std::size_t /*i*/) const override { return kInfinity; }
  [[nodiscard]] double density_for(double /*score*/) const override { return kInfinity; }
  double score_at(double x) override { return x == value_ ? scores_[0] : -1; }
  double density_at(double x) override { return x == value_ ? kInfinity : 0; }

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();
  double value_;
  Vector<double> scores_;
};

}  // namespace

std::unique_ptr<Estimator> make_estimator(const Sample& sample, double bandwidth,
                                          const Options& options) {
  if (options.discrete) return std::make_unique<Discrete>(sample);
  if (bandwidth == 0) return std::make_unique<PointMass>(sample);
  if (options.kernel == Kernel::uniform) return std::make_unique<Uniform>(sample, bandwidth);
  if (options.is_knn()) {
    return std::make_unique<Knn>(sample, options.k, options.adaptive == Adaptive::knn);
  }
  if (options.adaptive != Adaptive::none) {
    return std::make_unique<Variable>(sample, bandwidth, options.adaptive == Adaptive::variable);
  }
  return std::make_unique<Gaussian>(sample, bandwidth);
}

}  // namespace pdr
