#include "core/fit/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/base/error.hpp"
#include "core/density/copies.hpp"

namespace pdr {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Calls visit(tie, its members) from the least dense up, until it returns false.
//
// A tie is measured from its lowest score, or millions of close scores would chain into one. But
// it never ends between two that differ only by rounding, such as a symmetric pair.
template <class Visit>
void for_each_tie(Doubles scores, Doubles counts, std::span<const Index> order, double below,
                  Visit visit) {
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    const double lowest = scores[order[first]];
    const double width = tie_width(lowest);
    Tie tie{lowest, lowest, order[first], below, 0};
    for (; end < order.size(); ++end) {
      const double score = scores[order[end]];
      if (score - lowest > width && score - tie.highest > width / 1000) break;
      fetch_ahead(scores, order, end);
      tie.highest = score;
      tie.rows += counts[order[end]];
      poll_at(end);
    }
    if (!visit(tie, order.subspan(first, end - first))) return;
    below += tie.rows;
  }
}

// Two scores that very likely enclose that of the given row, from an even sample of the rows.
std::pair<double, double> band_around(Doubles scores, Doubles counts, double rows, double row) {
  const auto size = static_cast<std::size_t>(4 * std::sqrt(scores.size()));
  const double stride = rows / static_cast<double>(size);
  Vector<double> sample;
  sample.reserve(size + 1);
  if (rows == static_cast<double>(scores.size())) {
    for (std::size_t k = 0; k < size; ++k) {
      sample.push_back(scores[static_cast<std::size_t>((static_cast<double>(k) + 0.5) * stride)]);
    }
  } else {
    double owed = stride / 2;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      for (owed += counts[i]; owed > stride; owed -= stride) sample.push_back(scores[i]);
      poll_at(i);
    }
  }
  sort_values(sample);
  const double margin = 2 + std::sqrt(size);
  const double low = row / stride - margin;
  const double high = row / stride + margin;
  return {low > 0 ? sample[static_cast<std::size_t>(low)] : -kInfinity,
          high < static_cast<double>(sample.size()) ? sample[static_cast<std::size_t>(high)]
                                                    : kInfinity};
}

// The tie that holds the given row, if the scores from low to high are enough to be sure of it.
std::optional<Tie> tie_in_band(Doubles scores, Doubles counts, double row, double low,
                               double high) {
  Vector<Index> members;
  Vector<double> band;
  Vector<double> band_counts;
  double below = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] < low) {
      below += counts[i];
    } else if (scores[i] <= high) {
      members.push_back(static_cast<Index>(i));
      band.push_back(scores[i]);
      band_counts.push_back(counts[i]);
    }
    poll_at(i);
  }

  // After a clear gap, the ties fall as they would had all the scores been sorted.
  bool in_step = below == 0;
  double previous = low;
  std::optional<Tie> found;
  for_each_tie(band, band_counts, ascending_order(band), below, [&](Tie tie, auto /*members*/) {
    in_step = in_step || tie.lowest - previous > tie_width(tie.lowest);
    previous = tie.highest;
    if (tie.below + tie.rows <= row) return true;
    tie.lowest_at = members[tie.lowest_at];
    if (in_step && tie.below <= row && high - tie.highest > tie_width(tie.highest)) found = tie;
    return false;
  });
  return found;
}

// The largest whole k >= 0 that passes a test, given an estimate that rounding may have put off.
template <class Test>
double last_passing(double estimate, Test test) {
  double k = std::floor(estimate) + 1;
  while (k > 0 && !test(k)) --k;
  return k;
}

}  // namespace

void check_level(double level) {
  if (!(level > 0 && level < 0.5)) out_of_range("level", level, "above 0 and below 0.5");
}

void check_fraction(double fraction) {
  if (!(fraction > 0 && fraction <= 1)) out_of_range("fraction", fraction, "above 0 and at most 1");
}

double rows_needed(double level) {
  const double estimate = 0.5 / level;
  if (estimate > 0x1p52) return estimate;
  return 1 + last_passing(estimate, [=](double rows) { return !can_judge(rows, level); });
}

double rank_from(double below, double tied, double rows) {
  // A few equal gross errors must not hide each other.
  if (are_few(tied, rows)) tied = 1;
  return std::min(1.0, std::max(below > 0 ? below / (rows - 1) : 0, tied / (2 * rows)));
}

Doubles Ranking::ranks() {
  if (ranks_.empty()) {
    const Vector<Index> order = ascending_order(scores_);
    Vector<double> ranks(scores_.size());
    for_each_tie(scores_, counts_, order, 0, [&](const Tie& tie, auto members) {
      const double rank = rank_from(tie.below, tie.rows, rows_);
      for (const Index i : members) ranks[i] = rank;
      return true;
    });
    ranks_ = std::move(ranks);
  }
  return ranks_;
}

double Ranking::rank_of_new(double score) {
  if (rows_below_.empty()) {
    Vector<double> scores;
    Vector<double> below;
    scores.reserve(scores_.size());
    below.reserve(scores_.size() + 1);
    for_each_tie(scores_, counts_, ascending_order(scores_), 0, [&](const Tie& tie, auto) {
      scores.push_back(tie.lowest);
      below.push_back(tie.below);
      return true;
    });
    below.push_back(rows_);
    ties_ = SearchTree(scores);
    tie_scores_ = std::move(scores);
    rows_below_ = std::move(below);
  }
  const double width = tie_width(score);
  const std::size_t i = ties_.count_below(score - width, rows_below_);
  const bool tied = i < tie_scores_.size() && tie_scores_[i] <= score + width;
  return rank_from(rows_below_[i], tied ? rows_below_[i + 1] - rows_below_[i] : 1, rows_);
}

// Rows count from 0, the least dense first.
Tie Ranking::tie_holding(double row) const {
  constexpr std::size_t kFewestToSample = 400;
  if (scores_.size() >= kFewestToSample) {
    const auto [low, high] = band_around(scores_, counts_, rows_, row);
    const auto tie =
        tie_in_band(scores_, counts_, row, low - 8 * tie_width(low), high + 8 * tie_width(high));
    if (tie) return *tie;
  }
  Tie found{};
  for_each_tie(scores_, counts_, ascending_order(scores_), 0, [&](const Tie& tie, auto) {
    found = tie;
    return tie.below + tie.rows <= row;
  });
  return found;
}

Tie Ranking::tie_at_level(double level) const {
  return tie_holding(last_passing(level * (rows_ - 1),
                                  [&](double below) { return below / (rows_ - 1) <= level; }));
}

double Ranking::flag_threshold(const Tie& tie, double level) const {
  const bool flagged = rank_from(tie.below, tie.rows, rows_) <= level;
  return flagged ? std::nextafter(tie.highest, kInfinity) : tie.lowest;
}

std::optional<Tie> Ranking::lowest_unflagged(double level) const {
  const Tie tie = tie_at_level(level);
  if (flag_threshold(tie, level) == tie.lowest) return tie;
  if (tie.below + tie.rows == rows_) return std::nullopt;
  return tie_holding(tie.below + tie.rows);
}

Tie Ranking::last_tie_within(double fraction) const {
  const double too_few =
      last_passing(fraction * rows_, [&](double held) { return held / rows_ < fraction; });
  return tie_holding(rows_ - too_few - 1);
}

}  // namespace pdr
