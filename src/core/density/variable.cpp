#include "core/density/variable.hpp"

#include <algorithm>
#include <limits>

#include "core/base/math.hpp"

namespace pdr {
namespace {

using Limits = std::numeric_limits<double>;

constexpr double kIsolated = 1e-9;
constexpr double kError = 1e-7;  // more than the relative error of any sum
// Within a run of values that is condensed, the pilot sum varies by no more than this factor.
constexpr double kMostVariation = 1.125;

}  // namespace

Variable::Variable(const Sample& sample, double bandwidth, bool scaled)
    : rescaled_(sample),
      bandwidth_(bandwidth),
      pilot_(sample, bandwidth),
      widest_(lone_bandwidth(scaled)),
      sum_(kernels(), rescaled_.sample().values, std::sqrt(3 * math::log(sample.rows) + 60)),
      scores_(sum_.at_targets()) {
  for (std::size_t i = 0; i < scores_.size(); poll_at(++i)) {
    scores_[i] -= 1;
    if (const double copies = few_copies(i); copies > 0) {
      scores_[i] = score_with_copies(scores_[i] - copies, copies);
    }
    if (scores_[i] < kIsolated) scores_[i] = std::min(pilot_.scores()[i], kIsolated);
  }
}

double Variable::lone_bandwidth(bool scaled) const {
  const Sample& sample = rescaled_.sample();
  double factor = std::sqrt(sample.rows / kKernelPeak) * std::sqrt(bandwidth_);
  if (scaled) {
    double logs = 0;
    for (std::size_t i = 0; i < sample.size(); poll_at(++i)) {
      logs += sample.counts[i] * math::log(pilot_.sum_of(i));
    }
    factor = math::exp(logs / sample.rows / 2);
  }
  return std::clamp(bandwidth_ * factor, Limits::denorm_min(), Limits::max());
}

double Variable::width_for(double height) const {
  return std::max(widest_ * rescaled_.unit() / height, Limits::denorm_min());
}

// A kernel is a smooth function of its row's position, since the pilot is. So a run of values that
// is short beside both bandwidths can be replaced by the points of a stencil.
Kernels Variable::kernels() {
  const Doubles x = rescaled_.sample().values;
  const Doubles w = rescaled_.sample().counts;
  Kernels kernels;
  for (std::size_t first = 0, end = 0; first < x.size(); first = end) {
    double least = pilot_.sum_of(first);
    double most = least;
    const double span = std::min(width_for(std::sqrt(least)), bandwidth_ * rescaled_.unit()) / 2;
    double rows = w[first];
    for (poll_at(++end); end < x.size() && x[end] - x[first] <= span; poll_at(++end)) {
      least = std::min(least, pilot_.sum_of(end));
      most = std::max(most, pilot_.sum_of(end));
      if (most > kMostVariation * least) break;
      rows += w[end];
    }
    const double highest = kMostVariation * pilot_.sum_of(first);
    curvature_ += rows * highest * std::sqrt(highest);
    if (end - first > Stencil::kPoints && add_condensed(kernels, first, end)) continue;
    for (std::size_t i = first; i < end; poll_at(++i)) {
      const double height = std::sqrt(pilot_.sum_of(i));
      kernels.add(x[i], w[i] * height, width_for(height));
    }
  }
  return kernels;
}

bool Variable::add_condensed(Kernels& kernels, std::size_t first, std::size_t end) {
  const Doubles x = rescaled_.sample().values.subspan(first, end - first);
  const Stencil stencil(x.front(), x.back());
  Stencil::Values sums;
  std::ranges::transform(stencil.points(), sums.begin(),
                         [&](double t) { return pilot_.sum_at(t / rescaled_.unit()); });
  const auto [least, most] = std::ranges::minmax(sums);
  // The pilot may dip between two values, and the stencil may have been widened.
  if (!(most < 1.05 * kMostVariation * least) || stencil.width() > width_for(std::sqrt(most))) {
    return false;
  }
  const Stencil::Values weights =
      stencil.condense(x, rescaled_.sample().counts.subspan(first, end - first));
  for (std::size_t k = 0; k < Stencil::kPoints; ++k) {
    const double height = std::sqrt(sums[k]);
    kernels.add(stencil.points()[k], weights[k] * height, width_for(height));
  }
  return true;
}

double Variable::density_from(double sum) const {
  return sum / rescaled_.sample().rows * kKernelPeak / widest_;
}

// What value i's own kernels add to a lone row's, if it has a few rows, or else 0.
double Variable::few_copies(std::size_t i) const {
  const Sample& sample = rescaled_.sample();
  if (sample.counts[i] == 1 || !are_few(sample.counts[i], sample.rows)) return 0;
  return sample.counts[i] * std::sqrt(pilot_.sum_of(i)) - 1;
}

double Variable::sum_of(std::size_t i) const {
  return 1 + sum_with_copies(std::max(scores_[i], 0.0), few_copies(i));
}

double Variable::density_of(std::size_t i) const { return density_from(sum_of(i)); }

double Variable::density_for(double score) const { return density_from(1 + std::max(score, 0.0)); }

double Variable::density_at(double x) {
  const double sum = sum_.at(x * rescaled_.unit());
  return density_from(sum > 1e-200 ? sum : 0);  // the kernels stop falling at 1e-261
}

double Variable::score_at(double x) {
  const double score = sum_.at(x * rescaled_.unit()) + (std::sqrt(1 + pilot_.sum_at(x)) - 1);
  return score >= kIsolated ? score : std::min(pilot_.score_at(x), kIsolated);
}

std::optional<double> Variable::bandwidth_at(double x) {
  return width_for(std::sqrt(std::max(pilot_.sum_at(x), 1.0))) / rescaled_.unit();
}

std::size_t Variable::first_doubtful_gap(std::size_t first, std::size_t last, double score) const {
  const double floor = std::max(score, 0.0) * (1 + kError) + kError;
  return first_sagging_gap(rescaled_.sample().values, scores_, width_for(1), curvature_, first,
                           last, floor);
}

// The rows on each side add less inside a gap than at its nearer end. And as with one bandwidth,
// the sum's logarithm bulges by at most g^2 / 8, here with g in the narrowest bandwidth there can
// be.
double Variable::ceiling_before(std::size_t i) const {
  const auto at_most = [&](std::size_t j) { return (1 + kError) * sum_of(j); };
  const double own = std::sqrt(1 + pilot_.ceiling_before(i)) - 1;
  if (i == 0 || i == scores_.size()) return own + at_most(i == 0 ? 0 : i - 1);
  const Sample& sample = rescaled_.sample();
  const double g = (sample.values[i] - sample.values[i - 1]) / width_for(std::sqrt(sample.rows));
  return own + std::min(at_most(i - 1) + at_most(i),
                        std::max(at_most(i - 1), at_most(i)) * math::exp(g * g / 8));
}

}  // namespace pdr
