#include "core/curation/fitting.hpp"

#include <numeric>

namespace pdr {
namespace {

using Members = std::span<const Index>;

Vector<double> gathered(Doubles column, Members members) {
  Vector<double> part(column.empty() ? 0 : members.size());
  for (std::size_t i = 0; i < part.size(); ++i) {
    part[i] = column[members[i]];
    poll_at(i);
  }
  return part;
}

// The rows in order of their groups, and where each group starts.
std::pair<Vector<Index>, Vector<Index>> by_group(const Rows& rows) {
  Vector<Index> starts(rows.group_names.size() + 2, 0);
  for (const Index group : rows.groups) ++starts[group + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Vector<Index> order(rows.groups.size());
  for (std::size_t row = 0; row < order.size(); ++row) {
    order[starts[rows.groups[row] + 1]++] = static_cast<Index>(row);
    poll_at(row);
  }
  return {std::move(order), std::move(starts)};
}

}  // namespace

void fit_groups(const Rows& rows, const Rules& rules, bool wants_whole,
                const std::function<void(const FittedGroup&)>& use) {
  // A group that is too small for a low level still shows its own likely errors. The rest of the
  // column, which may be quite unlike it, would find fault with all of its rows.
  const double fewest = rows_needed(std::max(rules.level, kDefaultLevel));
  const bool grouped = !rows.groups.empty();
  Vector<Index> rest(grouped ? 0 : rows.values.size());
  std::iota(rest.begin(), rest.end(), 0);

  const auto [order, starts] = by_group(rows);
  for (Index group = 0; grouped && group < rows.group_names.size(); ++group) {
    poll();
    const Members members(order.data() + starts[group], order.data() + starts[group + 1]);
    if (static_cast<double>(members.size()) >= fewest) {
      const auto judge =
          make_judge(gathered(rows.values, members), gathered(rows.givens, members), rules);
      if (judge->rows() >= fewest) {
        use({*judge, group, members});
        continue;
      }
    }
    rest.insert(rest.end(), members.begin(), members.end());
  }
  if (wants_whole || !rest.empty() || !grouped) {
    use({*make_judge(rows.values, rows.givens, rules), std::nullopt, rest});
  }
}

}  // namespace pdr
