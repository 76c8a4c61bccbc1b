#include "core/curation/priority.hpp"

#include <compare>
#include <tuple>

namespace pdr {

void order_by_priority(Vector<ListedRow>& findings, const Rows& rows) {
  const auto badness = [](const ListedRow& finding) {
    const Judgement& found = finding.judgement;
    const Reason tier = found.reason < Reason::not_finite ? Reason::below_limit : found.reason;
    // Scores are equal at their ceiling, and among values of the wrong sign.
    return std::tuple(tier, -found.score, -found.distance.value_or(HUGE_VAL),
                      found.rank.value_or(1));
  };
  const auto identity = [&](const ListedRow& finding) {
    return std::tuple(rows.keys[finding.row], ordered_key(rows.values[finding.row]),
                      rows.groups.empty() ? "" : rows.group_names[rows.groups[finding.row]]);
  };
  sort_polling(findings, [&](const ListedRow& a, const ListedRow& b) {
    const auto order = badness(a) <=> badness(b);
    return std::is_neq(order) ? std::is_lt(order) : identity(a) < identity(b);
  });
}

}  // namespace pdr
