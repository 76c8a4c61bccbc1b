// A column as its sorted distinct values and their counts: the form that every answer starts
// from, and the reason that none depends on row order or on the plan.
#pragma once

#include <cstddef>

#include "core/base/memory.hpp"

namespace pdr {

constexpr double kMostRows = 1e12;  // the Gauss sums keep their accuracy up to here
constexpr std::size_t kMostDistinct = 2'000'000'000;

// A view of a tally, or of part of one. Counts are whole numbers.
struct Sample {
  Doubles values;
  Doubles counts;
  double rows = 0;     // the sum of the counts
  double invalid = 0;  // rows that were left out

  [[nodiscard]] std::size_t size() const { return values.size(); }
  [[nodiscard]] bool empty() const { return values.empty(); }

  // The values from low to high. The rest count as invalid.
  [[nodiscard]] Sample within(double low, double high) const;
};

struct Tally {
  Vector<double> values;
  Vector<double> counts;
  double rows = 0;
  double invalid = 0;

  [[nodiscard]] Sample sample() const { return {values, counts, rows, invalid}; }
};

// The values must be finite, and hold no negative zero.
Tally tally_of(Vector<double> values);
Tally tally_of(Doubles values, Doubles counts);

Tally copy_of(const Sample& sample);
Tally merged(const Sample& a, const Sample& b);

// Throws if a group has passed kMostRows.
void check_rows(double rows);

}  // namespace pdr
