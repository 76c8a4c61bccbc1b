// The first step of a survey: a judge for each group of rows.
#pragma once

#include <functional>

#include "core/curation/rows.hpp"

namespace pdr {

// A judge, and the rows that it answers for.
struct FittedGroup {
  Judge& judge;
  std::optional<Index> group;  // empty for the whole column, which answers for the smallest groups
  std::span<const Index> members;

  // Of member i, with the judge's own number for it.
  [[nodiscard]] Reading reading(const Rows& rows, Index i) const {
    Reading reading = rows.reading(members[i]);
    reading.row = group ? i : members[i];
    return reading;
  }
};

// Fits one group at a time, so that only one fit is in memory. The whole column comes last, and is
// left out if it has no members, unless it is wanted.
void fit_groups(const Rows& rows, const Rules& rules, bool wants_whole,
                const std::function<void(const FittedGroup&)>& use);

}  // namespace pdr
