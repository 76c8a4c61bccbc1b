// Evidence against a category, and its place on the audit's scale.
#pragma once

#include <algorithm>

#include "core/base/math.hpp"

namespace pdr {

// A value in this many rows of a sample is taken to be meant, unless something else explains it.
constexpr double kSettledRows = 3;

constexpr double kOddsToSuggest = 5;

struct Suspicion {
  double odds = 0;   // that the cell is wrong rather than sound
  double share = 0;  // of the sample's rows that are suspect in the same way

  // Odds of k against a lone cell say that a sound column holds 1/k cells like it, which is a
  // chance of 1/(k rows) for each. Errors do not become less wrong by being many, so that holds for
  // any number of cells with high odds. As the odds fall to even, the cells are more likely all
  // sound, and then their chance is their share.
  [[nodiscard]] double score(double rows) const {
    const double sound = 1 + share * rows / (1 + odds * odds * odds);
    return math::log(std::max(1.0, rows * odds / sound)) / 2.302585092994046;
  }
};

// The odds that a breach of a pattern is an error, when this share of the cases breach it. They are
// even at the share `tolerated`, and climb steeply as the pattern nears a law.
inline double odds_against_breach(double share, double tolerated) {
  const double ratio = tolerated / std::max(share, 1e-6);
  return ratio * ratio;
}

// For checking what was stored.
inline bool is_amount(double number) { return number >= 0 && number <= 1e18; }

}  // namespace pdr
