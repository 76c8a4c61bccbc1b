#include "core/audit/table_model.hpp"

#include "core/audit/wording.hpp"
#include "core/base/error.hpp"

namespace pdr {

using Role = ColumnModel::Role;

TableModel::TableModel(std::string_view bytes) {
  ByteReader reader(verified_content(kKind, bytes));
  Loader loader(reader);
  members(loader);
  require_stored(reader.remaining() == 0, "it has bytes after its end");
  check();
  for (Index column = 0; column < columns_.size(); ++column) {
    try {
      apply_settings(column);
    } catch (const Error& error) {
      damaged(error.what());
    }
  }
  mark_inputs();
}

Vector<char> TableModel::bytes() const {
  ByteWriter measure;
  Saver{measure}(*this);
  Vector<char> bytes(kHeaderSize + measure.size());
  ByteWriter writer(&bytes[kHeaderSize]);
  Saver{writer}(*this);
  write_header(kKind, bytes);
  return bytes;
}

void TableModel::check() const {
  require_stored(specs_.size() == columns_.size() && specs_.size() == levels_.size() &&
                     table_rows_ >= 0 && likely_score_ > ColumnLaw::kOrdinary &&
                     likely_score_ < kCertainScore,
                 "its sizes are impossible");
  Vector<int> forms;
  for (Index i = 0; i < columns_.size(); ++i) {
    const ColumnModel& column = columns_[i];
    const bool is_number = column.role == Role::number;
    forms.push_back(is_number ? static_cast<int>(column.coder.transforms().size())
                    : column.role == Role::category ? 0
                                                    : -1);
    if (column.role == Role::skipped) continue;
    if (column.reading) column.reading->check();
    require_stored(specs_[i].type != ColumnType::skipped &&
                       column.reading.has_value() != comes_as_numbers(specs_[i].type) &&
                       column.type == (column.reading ? column.reading->type() : specs_[i].type) &&
                       is_number == comes_as_numbers(column.type) &&
                       is_number != column.category.has_value() && column.null_score >= 0 &&
                       column.null_score < kCertainScore,
                   "a column is read in an impossible way");
    if (!is_number) continue;
    column.law.check();
    column.coder.check();
    require_stored(
        column.is_explained.size() == column.law.doubts().size() && column.decimals < 400,
        "a column's law is impossible");
  }
  for (Index i = 0; i < columns_.size(); ++i) {
    if (const auto& predictor = columns_[i].predictor) predictor->check(forms, levels_);
    if (const auto& category = columns_[i].category) {
      category->check(context_of(i));
      for (const Index other : category->predictors()) {
        require_stored(other < forms.size() && forms[other] >= 0, "a category lacks an input");
      }
    }
  }
}

void TableModel::apply_settings(Index column) {
  const Options options = parse_options(specs_[column].options);
  columns_[column].valid = {options.lowest_valid(), options.highest_valid()};
  columns_[column].wraps = options.period.has_value();
}

void TableModel::mark_inputs() {
  Vector<std::uint8_t> is_input(columns_.size(), 0);
  for (ColumnModel& column : columns_) column.is_grouping = column.role == Role::category;
  for (ColumnModel& column : columns_) {
    if (column.role == Role::number)
      column.ordinary = column.law.spans_within(ColumnLaw::kOrdinary);
    if (column.predictor) {
      column.predictor->mark_inputs(is_input);
      for (const GroupEffect& group : column.predictor->groups()) {
        columns_[group.reliance().column].is_grouping = true;
      }
    }
    if (!column.category) continue;
    for (const Index other : column.category->inputs()) {
      columns_[other].is_grouping = true;
      is_input[other] = 1;  // its bins may be its levels
    }
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].is_input = is_input[i] != 0;
}

ColumnSummary TableModel::summary(Index index) const {
  const ColumnModel& column = columns_[index];
  ColumnSummary summary;
  if (column.role == Role::skipped) {
    summary.why_skipped = column.why_skipped;
    return summary;
  }
  summary.read_as = reading_in_words(column);
  if (column.predictor) {
    summary.predictors = main_predictors(*column.predictor, 8);
    summary.explained = column.predictor->explained();
  } else if (column.category) {
    for (const Index other : column.category->predictors()) summary.predictors.push_back(other);
    if (!summary.predictors.empty()) summary.explained = column.category->explained();
  }
  return summary;
}

std::vector<ColumnFinding> TableModel::column_findings(const Printer& print) const {
  std::vector<ColumnFinding> findings;
  for (Index i = 0; i < columns_.size(); ++i) {
    for (std::size_t k = 0; k < columns_[i].is_explained.size(); ++k) {
      if (columns_[i].is_explained[k] != 0) continue;
      findings.push_back(describe_doubt(*this, i, columns_[i].law.doubts()[k], print));
    }
  }
  return findings;
}

}  // namespace pdr
