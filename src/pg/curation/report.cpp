// pdr_report, and the same survey for a watch's refresh.
#include "core/base/text.hpp"
#include "core/curation/survey.hpp"
#include "pg/curation/fields.hpp"
#include "pg/curation/rows.hpp"
#include "pg/curation/watch.hpp"
#include "pg/model/type.hpp"
#include "pg/runtime/query.hpp"

namespace pdr::pg {
namespace {

Field group_field(const Rows& rows, std::optional<Index> group) {
  if (!group || rows.groups.empty()) return {};
  const auto name = group_or_null(rows.group_names[*group]);
  return name ? text_field(*name) : Field();
}

void free_field(Field field) {
  if (!field.is_null) pfree(DatumGetPointer(field.value));
}

void note_unjudged(const Survey& found, double level) {
  if (found.unjudged == 0) return;
  const std::string message = "level " + to_text(level) + " needs at least " +
                              to_text(rows_needed(level)) + " values to compare with, so " +
                              std::to_string(found.unjudged) + " could not be judged";
  call([&] {
    ereport(NOTICE,
            (errmsg("%s", message.c_str()),
             errhint("Invalid values and likely errors are still listed. Use a higher level.")));
  });
}

// Adds the columns of pdr_report, and then the extra ones.
template <class... Extra>
void add_findings(ResultTable& table, const Rows& rows, const Survey& found, const Rules& rules,
                  Extra... extra) {
  Vector<std::pair<Field, Field>> usuals;
  for (const auto& [half, most] : found.mprs) {
    usuals.emplace_back(ranges_field(half), ranges_field(most));
  }
  int64 priority = 0;
  for (const auto& [row, usual, same_value, basis, judgement] : found.findings) {
    const Field key = text_field(rows.keys[row]);
    const Field group = group_field(rows, rows.group(row));
    const Field reason = text_field(reason_text(judgement, rules, basis));
    const Field side = side_field(judgement.side);
    table.add({field(Int64GetDatum(++priority)), key, group, value_field(rows.values[row]), reason,
               side, float_field(judgement.rank), bigint_field(same_value), usuals[usual].first,
               usuals[usual].second, float_field(judgement.suggestion),
               float_field(judgement.distance), given_field(rows.reading(row), rules), extra...});
    for (const Field made : {key, group, reason, side}) free_field(made);
  }
  note_unjudged(found, rules.level);
}

void check_length(std::string_view text, const char* kind, const ReportSpec& spec) {
  if (text.size() <= kLongestKey) return;
  refuse(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
         std::string("a ") + kind + " in " + spec.source_name() + " has " +
             std::to_string(text.size()) + " bytes, more than the limit of " +
             std::to_string(kLongestKey),
         "Watch a shorter expression, such as its md5().");
}

void check_lengths(const Rows& rows, const ReportSpec& spec) {
  for (std::size_t row = 0; row < rows.values.size(); poll_at(++row)) {
    check_length(rows.keys[row], "key", spec);
  }
  const auto& groups = rows.group_names;
  for (std::size_t i = 0; i < groups.size(); poll_at(++i)) check_length(groups[i], "group", spec);
}

// The keys and values that have a verdict. It stands while its row is unchanged, even if the rest
// of the column has moved.
struct Reviewed {
  Reviewed(const std::string& schema, const Watch& watch) {
    run_kept("SELECT * FROM " + schema + ".pdr_reviewed_findings($1)",
             {{INT4OID, field(Int32GetDatum(watch.id))}}, [this](const TupleTableSlot& row) {
               const Index key = keys.add(bytes_of(row.tts_values[0]));
               values.resize(keys.size());
               values[key].push_back(NumberReader()(row.tts_values[1]));
             });
  }

  void mark(Rows& rows) const {
    for (std::size_t row = 0; !values.empty() && row < rows.values.size(); poll_at(++row)) {
      const auto key = keys.find(rows.keys[row]);
      if (key && std::ranges::count(values[*key], rows.values[row]) > 0) {
        rows.reviewed.push_back(static_cast<Index>(row));
      }
    }
  }

  Dictionary keys;
  Vector<Vector<double>> values;
};

}  // namespace

PDR_FUNCTION(pdr_report) {
  ResultTable table(fcinfo);
  ReportSpec spec(fcinfo->args);
  const Rows rows = read_rows(spec);
  check_keys(rows, spec, false);
  add_findings(table, rows, survey(rows, spec.rules), spec.rules);
  return 0;
}

// A row for each model, which has no priority, and then the report.
PDR_FUNCTION(pdr_survey) {
  ResultTable table(fcinfo);
  Watch watch = Watch::of_caller(fcinfo);
  const Rules& rules = watch.spec.rules;
  Rows rows = [&] {
    const AsAuthor author(watch);
    return read_rows(watch.spec);
  }();
  check_lengths(rows, watch.spec);
  check_keys(rows, watch.spec, true);
  Reviewed(own_schema(fcinfo), watch).mark(rows);

  const auto add_model = [&](const Judge& judge, std::optional<Index> group) {
    const Vector<char> bytes = judge.model();
    check_stored_size(static_cast<std::size_t>(judge.rows()), bytes.size());
    const Field model = text_field({bytes.data(), bytes.size()});
    const Field none;
    const double count = group ? judge.rows() : static_cast<double>(rows.values.size());
    table.add({none, none, group_field(rows, group), none, none, none, none, none, none, none, none,
               none, none, field(BoolGetDatum(!group)), bigint_field(count),
               rules.has_given ? none : model, rules.has_given ? model : none});
    free_field(model);
  };
  add_findings(table, rows, survey(rows, rules, add_model), rules, Field(), Field(), Field(),
               Field());
  return 0;
}

PDR_FUNCTION(pdr_validate_watch) {
  Watch watch = Watch::of_caller(fcinfo);
  const AsAuthor author(watch);
  const Rows none = read_rows(watch.spec, " LIMIT 0");
  survey(none, watch.spec.rules);
  PG_RETURN_VOID();
}

}  // namespace pdr::pg
