#pragma once

#include "core/audit/assessment.hpp"

namespace pdr {

// Finds the suspect cells of a table's rows, a batch at a time. A cell's score depends on nothing
// but its row. It holds only the host's memory, and reuses it from batch to batch.
class Auditor {
 public:
  // The size that suits it best. A batch of one row is cheap too.
  static constexpr std::size_t kBatchRows = 1024;

  explicit Auditor(TableModel& model) : model_(model), frame_(model), blame_(model) {}

  // The cells that score at least `floor`, by row and then column. With a floor of 0 that is every
  // cell that is not NULL, and the suspect NULLs. The batch must last until the next call.
  std::span<const Finding> judge(const Batch& batch, double floor);

  // Of any cell of the last batch, listed or not.
  Finding finding_at(Index row, Index column) { return assessment_of(row, column).finding; }
  Description describe(const Finding& finding, const Printer& print);

 private:
  [[nodiscard]] Vector<Index> rows_that_may_reach(double floor) const;
  void assess(std::span<const Index> rows, double floor, Vector<Assessment>& found);
  void assess_others(Index first_row, Index end_row, double floor, Vector<Assessment>& found);
  Assessment assessment_of(Index row, Index column);

  TableModel& model_;
  const Batch* batch_ = nullptr;
  Frame frame_;
  Blame blame_;
  Vector<Assessment> assessments_;
  Vector<Finding> findings_;
};

}  // namespace pdr
