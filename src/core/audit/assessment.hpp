// One score for a cell, from all that is known of it.
#pragma once

#include "core/audit/blame.hpp"
#include "core/audit/repair.hpp"

namespace pdr {

constexpr double kWorthRepairing = 3;

// The score that so many sound cells would hardly ever reach. From there on, one is a likely error.
double likely_score_among(double cells);

// If a surprising value is better taken for a placeholder than repaired, what that adds to a score.
std::optional<double> placeholder_evidence(double value, const ColumnLaw::Opinion& alone,
                                           int decimals);

struct Assessment {
  Finding finding;
  bool rests_on_row = false;  // and not only on its column
  std::optional<double> suggestion = {};
  Blame::Share share = {};
  CategoryModel::Opinion opinion = {};  // for a category
};

// Of a cell that has a flaw. A NULL that is nothing unusual scores -1.
Assessment assess_flaw(const TableModel& model, Frame::Flaw flaw, Index row, Index column);

// Of a number without one. Its score may be understated if it is below `floor` in any case.
Assessment assess_number(const TableModel& model, const Frame& frame, Index row, Index index,
                         const Blame::Share& share, double floor);

// The values that a cell should have: those of rows like its own, or else of its column.
Expectation expectation_of(const TableModel& model, const Frame& frame, Index row, Index index,
                           bool given_row);

}  // namespace pdr
