// Probability density ranking (Shao et al. 2018): a row's rank is the share of rows less dense than
// it. All ranks take a sort of the scores. One threshold takes only a selection, from a band that a
// sample of the scores encloses (Floyd and Rivest 1975).
#pragma once

#include <cstddef>
#include <optional>

#include "core/base/memory.hpp"
#include "core/tally/search_tree.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

constexpr double kDefaultLevel = 0.05;
constexpr double kDefaultFraction = 0.5;

// The checks throw unless 0 < level < 0.5, and 0 < fraction <= 1.
void check_level(double level);
void check_fraction(double fraction);

// Whether a group of this many rows can have an outlier at this level, and the fewest that can.
inline bool can_judge(double rows, double level) { return 1 / (2 * rows) <= level; }
double rows_needed(double level);

// The rank of a row with `below` rows less dense than it and `tied` as dense, itself included.
double rank_from(double below, double tied, double rows);

// The distance within which two scores are tied.
inline double tie_width(double score) { return 1e-10 * (1 + (score > 0 ? score : 0)); }

// Rows of equal density.
struct Tie {
  double lowest;  // score
  double highest;
  Index lowest_at;
  double below;  // rows of lower density
  double rows;
};

// Turns scores into ranks. It knows nothing of what was scored, and sorts only as much as each
// question needs. The spans must outlive it.
class Ranking {
 public:
  Ranking() = default;
  Ranking(Doubles scores, Doubles counts, double rows)
      : scores_(scores), counts_(counts), rows_(rows) {}

  // The rank that goes with each score.
  Doubles ranks();

  // The rank of a value that is not among the rows.
  double rank_of_new(double score);

  // The score below which rows are flagged at this level.
  [[nodiscard]] double flag_threshold(double level) const {
    return flag_threshold(tie_at_level(level), level);
  }
  [[nodiscard]] double flag_threshold(const Tie& tie, double level) const;

  // The least dense tie that is not flagged at this level. Near level 0.5 there may be none.
  [[nodiscard]] std::optional<Tie> lowest_unflagged(double level) const;

  // The tie in which the ranks pass this level. A new value that scores above it is not flagged.
  [[nodiscard]] Tie tie_at_level(double level) const;

  // The least dense tie of the smallest densest set that holds this fraction of the rows.
  [[nodiscard]] Tie last_tie_within(double fraction) const;

 private:
  [[nodiscard]] Tie tie_holding(double row) const;

  Doubles scores_;
  Doubles counts_;
  double rows_ = 0;
  Vector<double> ranks_;
  Vector<double> tie_scores_;  // each tie's lowest score, ascending
  Vector<double> rows_below_;  // the rows below each tie, then all the rows
  SearchTree ties_;
};

}  // namespace pdr
