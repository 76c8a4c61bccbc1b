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
  // The scores within which about 95% of sound values lie, and 99.7%.
  static constexpr double kUsual = 1.3;
  static constexpr double kPossible = 2.6;

  // Of a cell in a column with this law, going by its row or by the column alone.
  static Expectation of_row(const ColumnLaw& law, ColumnType type, int decimals, Vector<Span> usual,
                            Vector<Span> possible);
  static Expectation of_column(const ColumnLaw& law, ColumnType type, int decimals);

  Vector<Span> usual;
  Vector<Span> possible;
  ColumnType type;
  int decimals;
  bool has_one_sign;
  // If another cell may be the wrong one, only the commonest slips are worth suggesting.
  bool is_surely_wrong = true;
  // Values in a tail that runs on without a gap need no small factor to explain them.
  Span unbroken = {0, 0};
};

// A power of ten, a sign, a century, a common unit or two swapped digits, if that makes the value
// ordinary and chance would seldom do so.
std::optional<Repair> find_repair(double value, const Expectation& expectation);

// The nearest number with so many decimal places, which may be negative.
double rounded_to(double value, int decimals);

}  // namespace pdr
