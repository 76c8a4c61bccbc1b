#include "core/bias/ranksum.hpp"

#include <boost/math/tools/fraction.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "core/base/math.hpp"
#include "core/bias/two_samples.hpp"

namespace pdr {
namespace {

// Laplace's continued fraction, z + 1/(z + 2/(z + ...)), is the Normal's density over its tail.
struct LaplaceTerms {
  using result_type = std::pair<double, double>;
  result_type operator()() { return {k++, z}; }

  double z;
  double k = 0;
};

// For a z whose p underflows, or nearly.
double log_of_far_tails(double z) {
  LaplaceTerms terms{z};
  const double ratio =
      boost::math::tools::continued_fraction_b(terms, std::numeric_limits<double>::epsilon());
  return math::log(std::numbers::sqrt2 * std::numbers::inv_sqrtpi / ratio) - z * z / 2;
}

}  // namespace

RankSum rank_sum(const Sample& sample, const Sample& other) {
  double lead =
      0;  // pairs in which the sample's row is the higher, less those in which it is lower
  double spread = 0;  // (n^3 - the sum of each tie's cube) / 3, in a form that cancels nothing
  double below = 0;
  double others_below = 0;
  for_each_value(sample, other, [&](double /*value*/, double ours, double theirs) {
    const double tied = ours + theirs;
    lead += ours * (2 * others_below + theirs - other.rows);
    spread += below * tied * (below + tied);
    below += tied;
    others_below += theirs;
  });
  const double n = below;
  const double pairs = sample.rows * other.rows;
  const double z = spread > 0 ? lead / std::sqrt(pairs * spread / (n * (n - 1))) : 0;
  const double p = math::erfc(std::abs(z) / std::numbers::sqrt2);
  return {
      .auc = (pairs + lead) / (2 * pairs),
      .z = z,
      .p = p,
      .log10_p = p > 1e-300 ? math::log10(p) : log_of_far_tails(std::abs(z)) / std::numbers::ln10};
}

}  // namespace pdr
