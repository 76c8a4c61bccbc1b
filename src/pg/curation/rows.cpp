#include "pg/curation/rows.hpp"

#include "pg/runtime/query.hpp"

namespace pdr::pg {
namespace {

constexpr const char* kKeyHint =
    "A key must name one row. Join several columns with an expression such as '(id, chain)'.";

// Checks each group of one column for large values that became one double.
class GroupCollapses {
 public:
  void note(Index group, Oid type, Datum datum, double rounded) {
    if (!may_collapse(type)) return;
    if (group >= groups_.size()) groups_.resize(group + 1);
    note_rounding(groups_[group].collapse, type, datum, rounded);
    ++groups_[group].rows;
  }

  void check() const {
    for (std::size_t i = 0; i < groups_.size(); poll_at(++i)) {
      groups_[i].collapse.check(groups_[i].rows);
    }
  }

 private:
  struct Group {
    CollapseCheck collapse;
    double rows = 0;
  };

  Vector<Group> groups_;
};

}  // namespace

Rows read_rows(ReportSpec& spec, const char* suffix) {
  Rows rows;
  NumberReader value;
  NumberReader given;
  GroupCollapses value_collapses;
  GroupCollapses given_collapses;
  std::string scratch;
  const auto start = [&](TupleDesc columns) {
    const auto type_of = [=](int column) { return TupleDescAttr(columns, column)->atttypid; };
    if (columns->natts != ReportSpec::kGiven + 1) {
      refuse(ERRCODE_INVALID_PARAMETER_VALUE, "an expression stands for several columns",
             "Give one column, or one expression.");
    }
    value = NumberReader(type_of(ReportSpec::kValue), "value", spec.value);
    value.adapt(spec.rules);
    if (spec.given) given = NumberReader(type_of(ReportSpec::kGiven), "given", *spec.given);
  };
  scan(spec.query() + suffix, start, [&](const TupleTableSlot& row) {
    const Datum* fields = row.tts_values;
    const bool* is_null = row.tts_isnull;
    if (is_null[ReportSpec::kValue] || (spec.given && is_null[ReportSpec::kGiven])) return;
    if (is_null[ReportSpec::kKey]) {
      refuse(ERRCODE_NOT_NULL_VIOLATION,
             "key \"" + std::string(spec.key) + "\" is NULL in a row of " + spec.source_name(),
             kKeyHint);
    }
    if (rows.values.size() == kMostDistinct) {
      refuse(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             spec.source_name() + " has over " + std::to_string(kMostDistinct) + " values",
             "Report on a part of it at a time, through a view.");
    }
    rows.keys.add(text_in(fields[ReportSpec::kKey], scratch));
    Index group = 0;
    if (spec.group_by) {
      group = rows.group_names.add(
          is_null[ReportSpec::kGroup] ? kNullGroup : text_in(fields[ReportSpec::kGroup], scratch));
      rows.groups.push_back(group);
    }
    rows.values.push_back(value(fields[ReportSpec::kValue]));
    value_collapses.note(group, value.type(), fields[ReportSpec::kValue], rows.values.back());
    if (!spec.given) return;
    rows.givens.push_back(given(fields[ReportSpec::kGiven]));
    given_collapses.note(group, given.type(), fields[ReportSpec::kGiven], rows.givens.back());
  });
  value_collapses.check();
  given_collapses.check();
  return rows;
}

void check_keys(const Rows& rows, const ReportSpec& spec, bool across_groups) {
  const auto twice =
      find_duplicate(rows.keys, across_groups ? std::span<const Index>() : rows.groups);
  if (!twice) return;
  refuse(ERRCODE_UNIQUE_VIOLATION,
         "key \"" + std::string(spec.key) + "\" is \"" + std::string(rows.keys[*twice]) +
             "\" in more than one row of " + spec.source_name(),
         kKeyHint);
}

}  // namespace pdr::pg
