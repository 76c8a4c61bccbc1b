// Tables of numbers for the tests of the audit.
#pragma once

#include "core/audit/auditor.hpp"
#include "core/support.hpp"

namespace pdr::test {

inline Batch batch_of(const std::vector<Values>& columns) {
  Batch batch{columns[0].size(), {}};
  for (const Values& values : columns) {
    Cells& cells = batch.columns.emplace_back();
    cells.numbers.assign(values.begin(), values.end());
    cells.is_null.assign(values.size(), 0);
  }
  return batch;
}

inline TableModel model_of(const Batch& table) {
  Vector<ColumnSpec> specs(table.columns.size());
  for (ColumnSpec& spec : specs) spec.type = ColumnType::number;
  return {std::move(specs), table, static_cast<double>(table.rows), {}};
}

// Of every cell, row by row.
inline Values scores_of(TableModel& model, const Batch& batch) {
  Auditor auditor(model);
  Values scores;
  for (const Finding& finding : auditor.judge(batch, 0)) scores.push_back(finding.score);
  return scores;
}

}  // namespace pdr::test
