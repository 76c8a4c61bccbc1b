// A row's lead is the number of rows of the other side that are below it, less the number above it.
// Both tests divide the sample's total lead by its standard error. Wilcoxon's takes that error from
// shuffling the sides, which is right only if they have one distribution. Brunner and Munzel's
// (Biometrical Journal 42, 2000) takes it from the variance of the leads on each side.
#include "core/bias/ranksum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/bias/tails.hpp"
#include "core/bias/two_samples.hpp"

namespace pdr {
namespace {

void add_brunner_munzel(const Sample& sample, const Sample& other, double lead, RankSum& test) {
  // The lead of a row below all others, less the mean lead of its side.
  const double our_lead = -other.rows - lead / sample.rows;
  const double their_lead = -sample.rows + lead / other.rows;
  double ours_squared = 0;
  double theirs_squared = 0;
  double below = 0;
  double others_below = 0;
  for_each_value(sample, other, [&](double /*value*/, double ours, double theirs) {
    const double ours_ahead = our_lead + (2 * others_below + theirs);
    const double theirs_ahead = their_lead + (2 * below + ours);
    ours_squared += ours * ours_ahead * ours_ahead;
    theirs_squared += theirs * theirs_ahead * theirs_ahead;
    below += ours;
    others_below += theirs;
  });
  const double ours = ours_squared * sample.rows / (sample.rows - 1);
  const double theirs = theirs_squared * other.rows / (other.rows - 1);
  const double variance = ours + theirs;
  const double share = variance > 0 ? ours / variance : 1;
  const double freedom =
      1 / (share * share / (sample.rows - 1) + (1 - share) * (1 - share) / (other.rows - 1));
  test.bm_t = lead == 0 ? 0 : lead / std::sqrt(variance);
  // If the smaller side were much the wider, this is the chance that all its rows would fall on one
  // side of the others. So no smaller p-value is true, though t is infinite where the sides part.
  const double least = (1 - std::min(sample.rows, other.rows)) * std::numbers::ln2;
  test.bm_log_p = std::max(log_student_tails(test.bm_t, freedom), least);
}

}  // namespace

RankSum rank_sum(const Sample& sample, const Sample& other) {
  RankSum test{NAN, NAN, NAN, NAN, NAN, NAN};
  if (sample.empty() || other.empty()) return test;
  double lead = 0;
  double spread = 0;  // (n^3 - the sum of each tie's cube) / 3, in a form that cancels nothing
  double widest_gap = 0;
  double below = 0;
  double others_below = 0;
  for_each_value(sample, other, [&](double /*value*/, double ours, double theirs) {
    const double tied = ours + theirs;
    lead += ours * (2 * others_below + theirs - other.rows);
    spread += below * tied * (below + tied);
    below += tied;
    others_below += theirs;
    const double gap = (below - others_below) * other.rows - others_below * sample.rows;
    widest_gap = std::max(widest_gap, std::abs(gap));
  });
  const double n = below;
  const double pairs = sample.rows * other.rows;
  test.auc = (pairs + lead) / (2 * pairs);
  test.ks = widest_gap / pairs;
  test.z = spread > 0 ? lead / std::sqrt(pairs * spread / (n * (n - 1))) : 0;
  test.log_p = log_normal_tails(test.z);
  if (sample.rows > 1 && other.rows > 1) add_brunner_munzel(sample, other, lead, test);
  return test;
}

}  // namespace pdr
