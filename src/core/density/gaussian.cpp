#include "core/density/gaussian.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/math.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

// Below this size, a fast sum has too few digits left to order values by.
constexpr double kIsolated = 1e-3;
// Beyond this many bandwidths, the nearest row alone fixes the first ten digits of ln S.
constexpr double kRemote = 1e7;

// A kernel's second derivative is at most 2 exp(-3/2), so over a gap of g bandwidths the sum sags
// below the straight line by at most n g^2 exp(-3/2) / 4.
double sag_over(double g, double kernels) { return 0.0558 * kernels * g * g; }

// The rows on each side add less inside a gap than at its nearer end. And ln S + u^2 / 2 is convex,
// so over a gap of g bandwidths ln S rises at most g^2 / 8 above its ends.
double ceiling_over(double g, double one_end, double other_end) {
  return (1 + 1e-9) *
         std::min(one_end + other_end, std::max(one_end, other_end) * math::exp(g * g / 8));
}

}  // namespace

Gaussian::Gaussian(const Sample& sample, double bandwidth, double group_rows)
    : group_rows_(group_rows),
      bandwidth_(bandwidth),
      unit_(bandwidth < 1e290 ? 1 : 0x1p-64),
      h_(bandwidth * unit_),
      rescaled_(sample, unit_),
      sample_(rescaled_.sample()),
      sum_(sample_, h_),
      scores_(sum_.over_others()) {
  for (std::size_t i = 0; i < scores_.size(); ++i) {
    poll_at(i);
    if (scores_[i] >= kMostFew) continue;
    const double copies = few_copies(i);
    scores_[i] = score_with_copies(scores_[i] - copies, copies);
    if (scores_[i] < kIsolated) scores_[i] = isolated_score(sample_.values[i], i, i + 1, copies);
  }
}

double Gaussian::density_from(double sum) const {
  return sum / sample_.rows * kKernelPeak / bandwidth_;
}

double Gaussian::density_of(std::size_t i) const { return density_from(sum_of(i)); }

double Gaussian::density_for(double score) const { return density_from(1 + sum_from_score(score)); }

double Gaussian::density_at(double x) {
  const double sum = sum_at(x);
  return density_from(sum > 1e-200 ? sum : 0);  // the kernels stop falling at 1e-261
}

double Gaussian::score_at(double x) {
  const double t = x * unit_;
  if (const double sum = sum_.at(t); sum >= kIsolated) return sum;
  const std::size_t below = count_below(sample_.values, t);
  return isolated_score(t, below, below, 0);
}

Estimator::Bracket Gaussian::bracket_at(double x) {
  const double t = x * unit_;
  if (const double sum = sum_.at(t); sum >= kIsolated) return {sum, sum};
  const std::size_t below = count_below(sample_.values, t);
  const double gap = half_gap_around(sample_.values, t, below, below);
  return {score_from(gap, 1), score_from(gap, sample_.rows)};
}

// `relative_sum` is S over the kernel of the nearest row.
double Gaussian::score_from(double half_gap, double relative_sum) const {
  const double u = half_gap / h_ * 2;
  if (u > kRemote) return 2 * (math::log(h_) - math::log(half_gap)) - std::numbers::ln2;
  return -math::log(std::max(u * u / 2 - math::log(relative_sum), -math::log(kIsolated)));
}

double Gaussian::isolated_score(double t, std::size_t below, std::size_t above,
                                double copies) const {
  const double gap = half_gap_around(sample_.values, t, below, above);
  const double u = gap / h_ * 2;
  if (u > kRemote) return score_from(gap, 1);

  const Sample near = sum_.near(t, std::sqrt(u * u + sum_.reach() * sum_.reach()) * h_);
  const std::size_t first = near.values.data() - sample_.values.data();
  const auto sum = [&](std::size_t from, std::size_t to) {
    if (from >= to) return 0.0;
    return gauss::sum_directly(sample_.values.subspan(from, to - from),
                               sample_.counts.subspan(from, to - from), h_, t, u * u / 2);
  };
  const double others = std::max(1.0, sum(first, below) + sum(above, first + near.size()));
  return score_from(gap, (1 + copies) * others);
}

std::size_t first_sagging_gap(Doubles values, Doubles sums, double h, double kernels,
                              std::size_t first, std::size_t last, double floor) {
  for (; first < last; ++first) {
    const double g = (values[first + 1] - values[first]) / h;
    if (std::min(sums[first], sums[first + 1]) - sag_over(g, kernels) < floor) break;
    poll_at(first);
  }
  return first;
}

std::size_t Gaussian::first_doubtful_gap(std::size_t first, std::size_t last, double score) const {
  return first_sagging_gap(sample_.values, scores_, h_, sample_.rows, first, last,
                           std::max(score, kIsolated));
}

double Gaussian::ceiling_before(std::size_t i) const {
  const auto at_most = [&](std::size_t j) {
    return std::max(scores_[j], kIsolated) + 1 + (scores_[j] < kMostFew ? few_copies(j) : 0);
  };
  if (i == 0 || i == scores_.size()) return ceiling_over(0, at_most(i == 0 ? 0 : i - 1), 0);
  const double g = (sample_.values[i] - sample_.values[i - 1]) / h_;
  return ceiling_over(g, at_most(i - 1), at_most(i));
}

Estimator::Bracket Gaussian::bracket_between(double a, double b) {
  constexpr double kError = 1e-9;  // of a sum, with room to spare
  const double at_a = sum_at(a);
  const double at_b = sum_at(b);
  const double g = (b * unit_ - a * unit_) / h_;
  const double low = (1 - kError) * std::min(at_a, at_b) - kError - sag_over(g, sample_.rows);
  return {low >= kIsolated ? low : -HUGE_VAL, ceiling_over(g, at_a + kError, at_b + kError)};
}

}  // namespace pdr
