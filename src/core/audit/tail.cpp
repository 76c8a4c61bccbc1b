#include "core/audit/tail.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/audit/finding.hpp"
#include "core/base/math.hpp"
#include "core/base/saturated.hpp"

namespace pdr {
namespace {

using std::numbers::ln2;
constexpr double kScorePerKnot = ln2 / std::numbers::ln10;

struct Step {
  double log_length;
  double rows;  // beyond it, and so also within it
};

struct Forecast {
  double length;  // of the next step
  double shape;
};

// In a Pareto tail each step is 2^shape times the one before. This fits that to the last few, and
// errs towards a heavier tail by as much as few rows leave in doubt.
Forecast forecast(std::span<const Step> steps, double most_shape) {
  constexpr std::size_t kRemembered = 5;
  constexpr double kMostRows = 100;  // or the steps near the middle would drown out the tail's
  constexpr double kUsualSlope = 0.1 * ln2;
  constexpr double kUsualWeight = 1 / (0.3 * ln2 * 0.3 * ln2);
  steps = steps.last(std::min(steps.size(), kRemembered));
  double weight = 0;
  double mean_k = 0;
  double mean_log = 0;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const double w = std::min(steps[k].rows, kMostRows);
    weight += w;
    mean_k += w * static_cast<double>(k);
    mean_log += w * steps[k].log_length;
  }
  mean_k /= weight;
  mean_log /= weight;
  double squares = kUsualWeight;
  double products = kUsualWeight * kUsualSlope;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const double w = std::min(steps[k].rows, kMostRows);
    const double offset = static_cast<double>(k) - mean_k;
    squares += w * offset * offset;
    products += w * offset * (steps[k].log_length - mean_log);
  }
  const double slope = std::max(0.0, products / squares + 0.7 / std::sqrt(squares));
  const double ahead = static_cast<double>(steps.size()) - mean_k;
  const double shape = std::min(slope / ln2, most_shape);
  return {saturated(math::exp(mean_log + shape * ln2 * ahead + 0.5 / std::sqrt(weight))), shape};
}

}  // namespace

double decades_in(double ratio) { return math::log(ratio) / std::numbers::ln10; }

double Quantiles::operator()(double share_below) const {
  const double row = std::clamp(share_below * sample_.rows, 0.0, sample_.rows - 0.5);
  const std::size_t i = rows_.index_of(std::floor(row));
  const Doubles x = sample_.values;
  if (sample_.counts[i] == 1) return x[i];
  const double offset = (row - rows_.before(i)) / sample_.counts[i] - 0.5;
  const bool is_last = offset < 0 ? i == 0 : i + 1 == x.size();
  const double gap = is_last ? step_ : std::abs(x[offset < 0 ? i - 1 : i + 1] - x[i]);
  return saturated(x[i] + offset * std::min(step_, gap));
}

Tail::Tail(const std::function<double(double)>& beyond, double rows, const Limits& limits) {
  const double kLeap = 4;  // times the step that was expected
  const double kFewestBeyond = 6;
  const double least = std::max(limits.least_scale * ln2, 1e-300);
  knots_.push_back(beyond(0.5));
  Vector<Step> steps;
  Forecast next{};
  for (double share = 0.25;
       steps.size() < 2 || share * rows >= std::max(kFewestBeyond, rows * limits.least_share);
       share /= 2) {
    const double knot = std::max(beyond(share), knots_.back() + limits.least_step);
    const double length = saturated(knot - knots_.back());
    const bool could_be_errors = share < 0.03 || share * rows < 10;
    if (!steps.empty() && could_be_errors && length > kLeap * next.length) {
      company_ = std::max(0.0, decades_in(share * rows));
      next.shape = std::min(next.shape, 0.2);  // the gap shows that the sound tail has run out
      break;
    }
    knots_.push_back(knot);
    steps.push_back({math::log(std::max(length, least)), share * rows});
    // A lump in a long tail is followed by short steps, which are no sign that the tail has ended.
    const Forecast earlier = could_be_errors ? next : Forecast{};
    next = forecast(steps, limits.most_shape);
    next = {std::max(next.length, earlier.length), std::max(next.shape, earlier.shape)};
  }
  shape_ = std::max(next.shape, limits.least_shape);
  scale_ = saturated(next.length * (shape_ / (math::exp(shape_ * ln2) - 1)));
}

double Tail::score(double position) const {
  const std::size_t k = count_below(knots_, position);
  if (k == 0) return 0;
  const double passed = static_cast<double>(k - 1) * kScorePerKnot;
  const double excess = saturated(position - knots_[k - 1]);
  if (k < knots_.size()) return passed + kScorePerKnot * excess / (knots_[k] - knots_[k - 1]);
  const double score =
      passed + math::log1p(saturated(shape_ * excess / scale_)) / shape_ / std::numbers::ln10;
  const double part = std::clamp((score - std::max(3.0, passed + 1.5)) / 1.5, 0.0, 1.0);
  return std::min(score + part * company_, kCertainScore - 1);
}

double Tail::reach(double score) const {
  const double place = std::max(score, 0.0) / kScorePerKnot;
  const auto last = static_cast<double>(knots_.size() - 1);
  if (place >= last) {
    const double growth = (math::exp((place - last) * ln2 * shape_) - 1) / shape_;
    return saturated(knots_.back() + scale_ * growth);
  }
  const auto k = static_cast<std::size_t>(place);
  return std::lerp(knots_[k], knots_[k + 1], place - std::floor(place));
}

void Tail::check() const {
  require_stored(!knots_.empty() && std::ranges::is_sorted(knots_) &&
                     std::ranges::all_of(knots_, [](double x) { return std::isfinite(x); }) &&
                     scale_ > 0 && std::isfinite(scale_) && shape_ > 0 && shape_ < 10 &&
                     company_ >= 0 && company_ < 20,
                 "a tail is impossible");
}

}  // namespace pdr
