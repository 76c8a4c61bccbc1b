// Keeps a few equal errors from hiding each other.
//
// A row is scored by what the other rows add to its density. Its own copies would add a whole
// kernel each, however remote the value, and so lift it above every lone value in a long tail. A
// few copies therefore count only as far as other values back them up. Among common values nothing
// changes.
#pragma once

#include <algorithm>

namespace pdr {

constexpr double kMostFew = 4;

// Whether so many rows of a group are few enough to be one error, repeated.
inline bool are_few(double rows, double group_rows) {
  return rows <= kMostFew && 5 * rows <= group_rows;
}

// The score of a row to which other values add `others` kernels, and its few copies add `copies`.
inline double score_with_copies(double others, double copies) {
  return others + copies * std::min(others, 1.0);
}

// The way back, to others + copies.
inline double sum_with_copies(double score, double copies) {
  return score < 1 + copies ? score / (1 + copies) + copies : score;
}

}  // namespace pdr
