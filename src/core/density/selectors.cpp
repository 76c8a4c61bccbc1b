// Bandwidths that optimise a criterion: cross-validation in five forms, the leave-one-out
// likelihood, and Sheather and Jones's plug-in. They are the selectors that Shao et al. 2018
// compare, and docs/variations.md gives their formulas.
//
// Each selector is written as a slope: a function of h that turns from negative to positive at an
// optimum. A root is found to full precision, where a flat minimum would give only a few digits.
#include "core/density/selectors.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numbers>

#include "core/base/math.hpp"
#include "core/density/bandwidth.hpp"
#include "core/density/close_pairs.hpp"
#include "core/density/estimator.hpp"
#include "core/density/pair_sums.hpp"
#include "core/density/rescaled.hpp"
#include "core/density/resolution.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

using Slope = std::function<double(double)>;

// From a bandwidth's slope, the ratio to it of the next one to try.
using Step = std::function<double(double)>;

// Six steps halve h. Once a sample spans very many bandwidths, a sum is slow but has no narrow dips
// left, and one step does.
double usual_step(const PairSums& pairs) {
  constexpr std::size_t kManyTerms = 20'000;
  return pairs.terms() < kManyTerms ? 0.8908987181403393 : 0.5;
}

// From the top down, so that the small bandwidths, which cost the most, are seldom reached.
std::optional<double> largest_optimum(const Slope& slope, const Step& step, double lowest,
                                      double highest) {
  if (!(lowest < highest)) return std::nullopt;
  double high = highest;
  double at_high = slope(high);
  while (high > lowest) {
    poll();
    const double low = std::max(lowest, high * step(at_high));
    const double at_low = slope(low);
    if (at_low < 0 && at_high >= 0) {
      // In units of `high`, where the solver's own arithmetic can neither overflow nor underflow.
      std::uintmax_t most_steps = 40;
      const auto [a, b] = boost::math::tools::toms748_solve(
          [&](double part) { return slope(part * high); }, low / high, 1.0, at_low, at_high,
          boost::math::tools::eps_tolerance<double>(36), most_steps);
      return (a + b) / 2 * high;
    }
    high = low;
    at_high = at_low;
  }
  return std::nullopt;
}

// The criterion V + A[F], where F is these multiples of phi and its derivatives of order 2 and 4.
struct Criterion {
  std::array<double, 3> narrow;  // at u
  std::array<double, 3> wide;    // at u / sqrt 2
};

Criterion criterion_of(Selector selector) {
  constexpr double kG = 1 / std::numbers::sqrt2;
  switch (selector) {
    case Selector::bcv:
      return {{}, {0, 0, kG / 16}};
    case Selector::mcv:
      return {{-1, -0.5, 0}, {kG, 0, 0}};
    case Selector::ccv:
      return {{-1, -0.5, 0.125}, {kG, 0, 0}};
    default:
      return {{-2, 0, 0}, {kG, 0, 0}};
  }
}

// The derivative in h of phi^(m)(u) / h is (phi^(m + 2)(u) + m phi^(m)(u)) / h^2.
double slope_of(const std::array<double, 3>& multiples, const Derivatives& sums) {
  return multiples[0] * sums[1] + multiples[1] * (sums[2] + 2 * sums[1]) +
         multiples[2] * (sums[3] + 4 * sums[2]);
}

// The criterion's derivative times n (n - 1) h^2.
Slope cross_validation(PairSums& pairs, double rows, Selector selector) {
  const Criterion f = criterion_of(selector);
  const Derivatives own = derivatives_from({rows, 0, 0, 0});
  const double offset = kRoughness * (rows - 1) + slope_of(f.narrow, own) + slope_of(f.wide, own);
  return [=, &pairs](double h) {
    const auto [narrow, wide] = pairs.at(h);
    return slope_of(f.narrow, narrow) + slope_of(f.wide, wide) - offset;
  };
}

// Sheather and Jones 1991: h^5 = R / (n R(f'')), where R(f'') is estimated with a pilot bandwidth
// that grows as h^(5/7). Lengths are in units of `scale`, or their seventh powers would overflow.
Slope plug_in(PairSums& pairs, double rows, double scale) {
  const auto roughness = [=, &pairs](double pilot, std::size_t order) {
    const double sum = pairs.at(pilot * scale).narrow[order];
    return std::abs(sum) / (rows * (rows - 1) * math::pow(pilot, 2 * order + 1));
  };
  const double third = roughness(1.23 * math::pow(rows, -1.0 / 9), 3);
  const double second = roughness(1.24 * math::pow(rows, -1.0 / 7), 2);
  const double factor = 1.357 * math::pow(second / third, 1.0 / 7);
  return [=](double bandwidth) {
    const double h = bandwidth / scale;
    const double pilot = factor * math::pow(h, 5.0 / 7);
    return 1 - math::pow(kRoughness / (rows * roughness(pilot, 2)), 0.2) / h;
  };
}

// The likelihood peaks where h^2 equals a weighted mean of the squared distances between rows. That
// mean rises with h towards 2 sd^2, so no peak lies between h^2 and the mean at h.
std::optional<double> most_likely(PairSums& pairs, double lowest, double sd) {
  const auto slope = [&](double h) { return 1 - pairs.mean_square_at(h); };
  const auto step = [&](double at_h) {
    return std::clamp(1.01 * std::sqrt(1 - at_h), 1e-4, usual_step(pairs));
  };
  return largest_optimum(slope, step, lowest, 1.5 * sd);
}

// The largest bandwidth that any density of this variance needs. A value that alone outweighs the
// bulk is left out of the variance, or it would open the search to optima that are otherwise
// rejected.
double oversmoothed(const Sample& sample, double iqr) {
  const double wild = std::max(10.0, std::sqrt(sample.rows)) * iqr;
  const Sample tame = sample.within(quantile(sample, 0.25) - wild, quantile(sample, 0.75) + wild);
  return math::pow(243 * kRoughness / (35 * sample.rows), 0.2) * moments_of(tame).sd;
}

std::optional<double> optimum_in_units(const Sample& sample, Selector selector) {
  const double n = sample.rows;
  const double rule = iqr_bandwidth(sample);
  const double iqr = rule * math::pow(n, 0.2) / 0.79;  // or what stands in for it, where it is 0

  const double lowest = std::max({tie_spacing(sample) / 2, tightest_cluster(sample) / 16,
                                  rule * 0x1p-40, std::numeric_limits<double>::min()});
  // The variance counts the gaps between modes, which have optima of their own. The rule does not.
  const double highest =
      std::min((selector == Selector::ccv ? 1 : 2) * oversmoothed(sample, iqr), 6 * rule);

  PairSums pairs(sample);
  const Step step = [&](double /*slope*/) { return usual_step(pairs); };
  switch (selector) {
    case Selector::mlcv:
      return most_likely(pairs, lowest, moments_of(sample).sd);
    case Selector::amise: {
      if (!(lowest < highest)) return std::nullopt;
      const double scale = std::min(moments_of(sample).sd, iqr / 1.349);
      return largest_optimum(plug_in(pairs, n, scale), step, lowest, highest);
    }
    case Selector::tcv: {
      const double trim = std::max(rule / n, std::numeric_limits<double>::min());
      const ClosePairs close(sample, trim);
      const Slope untrimmed = cross_validation(pairs, n, Selector::ucv);
      return largest_optimum([&](double h) { return untrimmed(h) + 2 * close.curvature_at(h); },
                             step, std::max(lowest, trim), highest);
    }
    default:
      return largest_optimum(cross_validation(pairs, n, selector), step, lowest, highest);
  }
}

}  // namespace

std::optional<double> optimal_bandwidth(const Sample& sample, Selector selector) {
  const Rescaled rescaled(sample);
  const std::optional<double> h = optimum_in_units(rescaled.sample(), selector);
  return h ? std::optional(*h / rescaled.unit()) : std::nullopt;
}

}  // namespace pdr
