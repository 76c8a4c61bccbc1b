#include "core/curation/survey.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <numeric>
#include <tuple>

namespace pdr {
namespace {

using Members = std::span<const Index>;

template <class Range, class Less>
void sort_polling(Range&& range, Less less) {
  std::size_t steps = 0;
  std::sort(range.begin(), range.end(), [&](const auto& a, const auto& b) {
    poll_at(++steps);
    return less(a, b);
  });
}

Vector<double> gathered(Doubles column, Members members) {
  Vector<double> part(column.empty() ? 0 : members.size());
  for (std::size_t i = 0; i < part.size(); ++i) {
    part[i] = column[members[i]];
    poll_at(i);
  }
  return part;
}

bool operator==(const Ranges& a, const Ranges& b) { return a.lows == b.lows && a.highs == b.highs; }

class Surveyor {
 public:
  Surveyor(const Rows& rows, const Rules& rules) : rows_(rows), rules_(rules) {
    if (!rows.reviewed.empty()) reviewed_.resize(rows.values.size(), 0);
    for (const Index row : rows.reviewed) reviewed_[row] = 1;
  }

  // Lists what this judge finds among the members. It was made from them, or from the whole column.
  void examine(Judge& judge, Members members, Doubles values, bool is_whole) {
    const Basis basis = is_whole && !rows_.groups.empty() ? Basis::whole_column : Basis::its_group;
    const bool judged = judge.can_judge();
    Vector<Reading> listed;  // `row` is the judge's number for it
    for (Index i = 0; i < members.size(); ++i) {
      poll_at(i);
      const Index row = members[i];
      const Reading reading{values[i], rows_.givens.empty() ? 0 : rows_.givens[row],
                            is_whole ? row : i};
      if (!judge.passes(reading) || rules_.is_placeholder(reading.value) ||
          (!reviewed_.empty() && reviewed_[row] != 0)) {
        listed.push_back(reading);
      } else if (!judged) {
        ++survey_.unjudged;
      }
    }
    // Rows with one given share their ranges, and equal readings their whole assessment.
    const auto order = [](const Reading& reading) {
      return std::pair(ordered_key(reading.given), ordered_key(reading.value));
    };
    sort_polling(listed, [&](const Reading& a, const Reading& b) { return order(a) < order(b); });
    for (std::size_t i = 0; i < listed.size(); ++i) {
      poll();
      const bool same = i > 0 && order(listed[i]) == order(listed[i - 1]);
      Finding finding = same ? survey_.findings.back() : assess(judge, listed[i], basis);
      finding.row = is_whole ? listed[i].row : members[listed[i].row];
      survey_.findings.push_back(finding);
    }
  }

  Survey finish() {
    count_equals();
    order_findings();
    return std::move(survey_);
  }

 private:
  Finding assess(Judge& judge, Reading reading, Basis basis) {
    const Assessment found = judge.assess(reading, rules_);
    const Usual& usual = judge.usual(reading);
    Vector<Usual>& usuals = survey_.usuals;
    if (usuals.empty() || !(usuals.back().mpr50 == usual.mpr50) ||
        !(usuals.back().mpr95 == usual.mpr95)) {
      usuals.push_back(usual);
    }
    return {0, static_cast<Index>(usuals.size() - 1), 0, basis, found};
  }

  // Equal values of a group are nearly always listed together, but not with a given or a review.
  void count_equals() {
    using Key = std::pair<Index, std::uint64_t>;
    const auto key_of = [&](std::size_t row) {
      return Key(rows_.group(row), ordered_key(rows_.values[row]));
    };
    Vector<Key> keys;
    for (const Finding& finding : survey_.findings) keys.push_back(key_of(finding.row));
    sort_polling(keys, std::less());
    Vector<Index> counts(keys.size(), 0);
    const auto place_of = [&](std::size_t row) {
      poll_at(row);
      return static_cast<std::size_t>(std::ranges::lower_bound(keys, key_of(row)) - keys.begin());
    };
    const auto is_ordinary = [](const Finding& f) { return f.assessment.reason == Reason::none; };
    if (rules_.has_given || std::ranges::any_of(survey_.findings, is_ordinary)) {
      for (std::size_t row = 0; row < rows_.values.size(); ++row) {
        const std::size_t place = place_of(row);
        if (place < keys.size() && keys[place] == key_of(row)) ++counts[place];
      }
    } else {
      for (std::size_t i = keys.size(); i-- > 0;) {
        counts[i] = i + 1 < keys.size() && keys[i] == keys[i + 1] ? counts[i + 1] + 1 : 1;
      }
    }
    for (Finding& finding : survey_.findings) finding.same_value = counts[place_of(finding.row)];
  }

  void order_findings() {
    const auto badness = [](const Finding& finding) {
      const Assessment& found = finding.assessment;
      Reason tier = found.reason;
      if (tier < Reason::not_finite) tier = Reason::below_limit;
      if (tier == Reason::remote) tier = Reason::improbable;
      return std::tuple(tier, -found.distance.value_or(HUGE_VAL), found.rank.value_or(1));
    };
    const auto identity = [&](const Finding& finding) {
      return std::tuple(rows_.keys[finding.row], ordered_key(rows_.values[finding.row]),
                        rows_.groups.empty() ? "" : rows_.group_names[rows_.groups[finding.row]]);
    };
    sort_polling(survey_.findings, [&](const Finding& a, const Finding& b) {
      const auto order = badness(a) <=> badness(b);
      return std::is_neq(order) ? std::is_lt(order) : identity(a) < identity(b);
    });
  }

  const Rows& rows_;
  const Rules& rules_;
  Vector<char> reviewed_;
  Survey survey_;
};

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

Survey survey(const Rows& rows, const Rules& rules, const JudgeVisitor& visit) {
  check_level(rules.level);
  Surveyor surveyor(rows, rules);
  const bool grouped = !rows.groups.empty();
  Vector<Index> rest(grouped ? 0 : rows.values.size());
  std::iota(rest.begin(), rest.end(), 0);

  const auto [order, starts] = by_group(rows);
  for (Index group = 0; grouped && group < rows.group_names.size(); ++group) {
    poll();
    const Members members(order.data() + starts[group], order.data() + starts[group + 1]);
    if (can_judge(static_cast<double>(members.size()), rules.level)) {
      const Vector<double> values = gathered(rows.values, members);
      const auto judge = make_judge(values, gathered(rows.givens, members), rules);
      if (judge->can_judge()) {
        surveyor.examine(*judge, members, values, false);
        if (visit) visit(*judge, group);
        continue;
      }
    }
    rest.insert(rest.end(), members.begin(), members.end());
  }

  if (visit || !rest.empty() || !grouped) {
    const auto judge = make_judge(rows.values, rows.givens, rules);
    const Vector<double> values = gathered(grouped ? Doubles(rows.values) : Doubles(), rest);
    surveyor.examine(*judge, rest, grouped ? values : rows.values, true);
    if (visit) visit(*judge, std::nullopt);
  }
  return surveyor.finish();
}

}  // namespace pdr
