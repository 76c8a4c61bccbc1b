// An audit's findings in plain words.
#pragma once

#include "core/audit/assessment.hpp"

namespace pdr {

Description describe_cell(const TableModel& model, const Batch& batch, const Frame& frame,
                          const Assessment& found, const Printer& print);

ColumnFinding describe_doubt(const TableModel& model, Index index, const ColumnLaw::Doubt& doubt,
                             const Printer& print);

std::string reading_in_words(const ColumnModel& column);

// At most so many, the weightiest first, and none that hardly counts beside the first.
std::vector<Index> main_predictors(const Predictor& predictor, std::size_t most);

}  // namespace pdr
