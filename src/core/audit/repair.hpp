// The slip that a wrong number may have come from.
#pragma once

#include "core/audit/column_law.hpp"
#include "core/audit/table.hpp"

namespace pdr {

struct Repair {
  double value;
  Kind kind;
  double chance;  // that an error of no such kind would seem to be one
  bool is_decimal = false;

  // What so neat an explanation adds to a score.
  [[nodiscard]] double evidence() const;
  static constexpr double kMostEvidence = 3.5;
};

struct Expectation {
  Vector<Span> usual;     // they hold about 95% of sound values
  Vector<Span> possible;  // and these about 99.7%
  ColumnType type;
  int decimals;
  bool has_one_sign;
  // If another cell may be the wrong one, only the commonest slips are worth suggesting.
  bool is_surely_wrong = true;
};

// A power of ten, a sign, a century, a common unit or two swapped digits, if that makes the value
// ordinary and chance would seldom do so.
std::optional<Repair> find_repair(double value, const Expectation& expectation);

// The nearest number with so many decimal places, which may be negative.
double rounded_to(double value, int decimals);

}  // namespace pdr
