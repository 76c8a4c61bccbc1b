// A table in, the rows to review out: fit each group, score its rows, and order the findings.
#pragma once

#include <functional>

#include "core/curation/rows.hpp"
#include "core/curation/wording.hpp"

namespace pdr {

struct ListedRow {
  Index row;
  Index mprs;  // its place in Survey::mprs
  Index same_value;
  Basis basis;
  Judgement judgement;
};

struct Survey {
  struct Mprs {
    Ranges half;
    Ranges most;  // 95%
  };

  Vector<ListedRow> findings;  // worst first
  Vector<Mprs> mprs;
  std::size_t unjudged = 0;  // rows that are not listed, and have too few others for the level
};

// A visitor is shown the judge of each group that has one, and that of the whole column.
using JudgeVisitor = std::function<void(const Judge&, std::optional<Index> group)>;

Survey survey(const Rows& rows, const Rules& rules, const JudgeVisitor& visit = nullptr);

}  // namespace pdr
