// A table in, the rows to review out.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/curation/wording.hpp"
#include "core/tally/texts.hpp"

namespace pdr {

// The rows that have a value. They hold no negative zero, and one kind of NaN.
struct Rows {
  Texts keys;
  Vector<double> values;
  Vector<double> givens;  // empty unless the rules have a given
  Vector<Index> groups;   // empty unless the rows are grouped
  Dictionary group_names;
  Vector<Index> reviewed;  // rows that are listed even if they pass

  [[nodiscard]] Reading reading(std::size_t row) const {
    return {values[row], givens.empty() ? 0 : givens[row]};
  }
  [[nodiscard]] Index group(std::size_t row) const { return groups.empty() ? 0 : groups[row]; }
};

struct Finding {
  Index row;
  Index usual;  // its place in Survey::usuals
  Index same_value;
  Basis basis;
  Assessment assessment;
};

struct Survey {
  Vector<Finding> findings;  // worst first
  Vector<Usual> usuals;
  std::size_t unjudged = 0;  // valid rows for which even the whole column is too small
};

// A visitor is shown the judge of each group that is large enough, and that of the whole column.
using JudgeVisitor = std::function<void(const Judge&, std::optional<Index> group)>;

Survey survey(const Rows& rows, const Rules& rules, const JudgeVisitor& visit = nullptr);

}  // namespace pdr
