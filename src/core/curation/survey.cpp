#include "core/curation/survey.hpp"

#include <algorithm>

#include "core/curation/fitting.hpp"
#include "core/curation/priority.hpp"

namespace pdr {
namespace {

bool operator==(const Ranges& a, const Ranges& b) { return a.lows == b.lows && a.highs == b.highs; }

auto key_of(Reading reading) {
  return std::pair(ordered_key(reading.given), ordered_key(reading.value));
}

// The members that are listed, with equal readings together.
Vector<Reading> select(const FittedGroup& fitted, const Rows& rows, const Rules& rules) {
  Vector<Reading> listed;
  for (Index i = 0; i < fitted.members.size(); poll_at(++i)) {
    const Reading reading = fitted.reading(rows, i);
    if (!fitted.judge.passes(reading) || rules.is_placeholder(reading.value) ||
        std::ranges::binary_search(rows.reviewed, fitted.members[i])) {
      listed.push_back(reading);
    }
  }
  sort_polling(listed, [](Reading a, Reading b) { return key_of(a) < key_of(b); });
  return listed;
}

// Rows with one given share their ranges, and equal readings their whole judgement.
void score(const FittedGroup& fitted, const Rows& rows, const Rules& rules, Survey& survey) {
  Judge& judge = fitted.judge;
  const Basis basis = fitted.group || rows.groups.empty() ? Basis::its_group : Basis::whole_column;
  const Vector<Reading> listed = select(fitted, rows, rules);
  if (!judge.can_judge()) survey.unjudged += fitted.members.size() - listed.size();
  for (std::size_t i = 0; i < listed.size(); ++i) {
    poll();
    const Reading reading = listed[i];
    const bool is_repeat = i > 0 && key_of(reading) == key_of(listed[i - 1]);
    const Judgement found =
        is_repeat ? survey.findings.back().judgement : judge.judge(reading, rules);
    const Usual& usual = judge.usual(reading);
    Vector<Survey::Mprs>& mprs = survey.mprs;
    if (mprs.empty() || mprs.back().half != usual.mpr50 || mprs.back().most != usual.mpr95) {
      mprs.push_back({usual.mpr50, usual.mpr95});
    }
    const Index row = fitted.group ? fitted.members[reading.row] : reading.row;
    survey.findings.push_back({row, static_cast<Index>(mprs.size() - 1), 0, basis, found});
  }
}

// Equal values of a group are nearly always listed together, but not with a given or a review.
void count_equals(Vector<ListedRow>& findings, const Rows& rows, bool has_given) {
  using Key = std::pair<Index, std::uint64_t>;
  const auto value_of = [&](std::size_t row) {
    return Key(rows.group(row), ordered_key(rows.values[row]));
  };
  Vector<Key> keys;
  for (const ListedRow& finding : findings) keys.push_back(value_of(finding.row));
  sort_polling(keys, std::less());
  Vector<Index> counts(keys.size(), 0);
  const auto place_of = [&](std::size_t row) {
    poll_at(row);
    return static_cast<std::size_t>(std::ranges::lower_bound(keys, value_of(row)) - keys.begin());
  };
  const auto is_ordinary = [](const ListedRow& f) { return f.judgement.reason == Reason::none; };
  if (has_given || std::ranges::any_of(findings, is_ordinary)) {
    for (std::size_t row = 0; row < rows.values.size(); ++row) {
      const std::size_t place = place_of(row);
      if (place < keys.size() && keys[place] == value_of(row)) ++counts[place];
    }
  } else {
    for (std::size_t i = keys.size(); i-- > 0;) {
      counts[i] = i + 1 < keys.size() && keys[i] == keys[i + 1] ? counts[i + 1] + 1 : 1;
    }
  }
  for (ListedRow& finding : findings) finding.same_value = counts[place_of(finding.row)];
}

}  // namespace

Survey survey(const Rows& rows, const Rules& rules, const JudgeVisitor& visit) {
  check_level(rules.level);
  Survey found;
  fit_groups(rows, rules, visit != nullptr, [&](const FittedGroup& fitted) {
    score(fitted, rows, rules, found);
    if (visit) visit(fitted.judge, fitted.group);
  });
  count_equals(found.findings, rows, rules.has_given);
  order_by_priority(found.findings, rows);
  return found;
}

}  // namespace pdr
