#include "core/density/knn.hpp"

#include <algorithm>
#include <limits>

#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr double kLeastKernel = 0.6065;  // the kernel of a row one bandwidth away
constexpr double kError = 1e-7;          // more than the error of any score

}  // namespace

Knn::Knn(const Sample& sample, std::optional<double> k, bool damped)
    : rescaled_(sample),
      rows_(sample.rows),
      k_(std::clamp(k.value_or(std::floor(rows_ / 50)), 2.0, rows_)),
      damped_(damped),
      spread_(std::sqrt(2 * math::log(rows_ / (kLeastKernel * (k_ - 1))))),
      neighbours_(rescaled_.sample()),
      sum_(rescaled_.sample(), std::sqrt(spread_ * spread_ + 60)),
      widths_(neighbours_.distances_from_values(k_)),
      inner_widths_(neighbours_.distances_from_values(k_ - 1)) {
  for (std::size_t i = 0; i < widths_.size(); poll_at(++i)) {
    if (widths_[i] == 0) widths_[i] = neighbours_.gap_from(rescaled_.sample().values[i]);
    narrowest_ = std::min(narrowest_, widths_[i]);
  }
  sums_ = sum_.at_values(widths_);
  scores_.resize(sums_.size());
  for (std::size_t i = 0; i < scores_.size(); poll_at(++i)) {
    scores_[i] = score_from(sums_[i], widths_[i]) - damping(sums_[i], sample.counts[i]);
  }
}

double Knn::width_at(double t, double k) const {
  const double distance = neighbours_.distance_from(t, k);
  return distance > 0 ? distance : neighbours_.gap_from(t);
}

double Knn::score_from(double sum, double width) const {
  const double relative = sum / rows_ * (narrowest_ / width);
  if (std::isnormal(relative)) return math::log(relative);
  return math::log(sum / rows_) + math::log(narrowest_) - math::log(width);
}

// A little of the excess still counts, so that values with equal bandwidths do not tie.
double Knn::damping(double sum, double own_rows) const {
  const double most = 2 * std::max(k_, own_rows);
  return damped_ && sum > most ? 0.875 * math::log(sum / most) : 0;
}

double Knn::density_for(double score) const {
  const double relative = math::exp(score);
  const double peak = kKernelPeak * rescaled_.unit();
  if (relative > 1e-290) return relative * peak / narrowest_;
  return peak * math::exp(score - math::log(narrowest_));
}

double Knn::density_of(std::size_t i) const {
  return density_for(score_from(sums_[i], widths_[i]));
}

double Knn::density_at(double x) {
  const double t = x * rescaled_.unit();
  const double width = width_at(t, k_);
  return density_for(score_from(sum_.at(t, width), width));
}

double Knn::score_at(double x) {
  const double t = x * rescaled_.unit();
  const double width = width_at(t, k_ - 1);
  const double sum = sum_.at(t, width) + 1;
  return score_from(sum, width) - damping(sum, 1);
}

double Knn::bandwidth_with(double k, double x) const {
  return std::min(width_at(x * rescaled_.unit(), std::clamp(k, 1.0, rows_)) / rescaled_.unit(),
                  std::numeric_limits<double>::max());
}

std::optional<double> Knn::bandwidth_at(double x) { return bandwidth_with(k_, x); }

// How far the log density can move from value i's before the next value, with k or k - 1
// neighbours. There the target has moved, and its bandwidth changed, by at most e bandwidths, so u
// has become at most (u + e) / (1 - e), and by Jensen's inequality the sum follows the mean of u^2.
double Knn::drift_after(std::size_t i) const {
  const Doubles x = rescaled_.sample().values;
  const double e = (widths_[i] - inner_widths_[i] + (x[i + 1] - x[i])) / widths_[i];
  if (e > 0.5) return HUGE_VAL;
  const double stretch = 1 / (1 - e);
  const double u = (spread_ + e) * stretch;
  return (u * u - spread_ * spread_) / 2 + e * stretch + kError;
}

std::size_t Knn::first_doubtful_gap(std::size_t first, std::size_t last, double score) const {
  while (first < last && scores_[first] - drift_after(first) > score) poll_at(++first);
  return first;
}

// A new value beyond an end is further from its neighbours than the end value is.
double Knn::ceiling_before(std::size_t i) const {
  if (i == 0 || i == scores_.size()) {
    const double width = inner_widths_[i == 0 ? 0 : i - 1];
    return score_from(rows_ + 1, width) - damping(rows_ + 1, 1) + kError;
  }
  return scores_[i - 1] + drift_after(i - 1) + 1 / (kLeastKernel * (k_ - 1));
}

}  // namespace pdr
