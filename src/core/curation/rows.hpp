#pragma once

#include "core/curation/judge.hpp"
#include "core/tally/texts.hpp"

namespace pdr {

// The rows of a report that have a value. They hold no negative zero, and one kind of NaN.
struct Rows {
  Texts keys;
  Vector<double> values;
  Vector<double> givens;  // empty unless the rules have a given
  Vector<Index> groups;   // empty unless the rows are grouped
  Dictionary group_names;
  Vector<Index> reviewed;  // rows that are listed even if they pass, in ascending order

  [[nodiscard]] Reading reading(std::size_t row) const {
    return {values[row], givens.empty() ? 0 : givens[row]};
  }
  [[nodiscard]] Index group(std::size_t row) const { return groups.empty() ? 0 : groups[row]; }
};

}  // namespace pdr
