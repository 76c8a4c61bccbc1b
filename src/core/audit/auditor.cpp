#include "core/audit/auditor.hpp"

#include <numeric>

#include "core/audit/wording.hpp"

namespace pdr {
namespace {

using Role = ColumnModel::Role;

std::pair<Index, Index> cell_of(const Assessment& found) {
  return {found.finding.row, found.finding.column};
}

}  // namespace

std::span<const Finding> Auditor::judge(const Batch& batch, double floor) {
  // So many rows are blamed at once, which bounds the memory of their trials.
  constexpr std::size_t kAtOnce = 256;
  batch_ = &batch;
  frame_.read(batch);
  frame_.judge_alone();
  frame_.predict();
  assessments_.clear();
  const Vector<Index> rows = rows_that_may_reach(floor);
  for (std::size_t first = 0; first < rows.size(); first += kAtOnce) {
    assess(std::span(rows).subspan(first, std::min(kAtOnce, rows.size() - first)), floor,
           assessments_);
  }
  assess_others(0, static_cast<Index>(batch.rows), floor, assessments_);
  std::ranges::sort(assessments_, {}, cell_of);
  findings_.clear();
  for (const Assessment& found : assessments_) findings_.push_back(found.finding);
  return findings_;
}

// Blame moves surprise within a row but adds none, so a row needs one cell near the floor.
Vector<Index> Auditor::rows_that_may_reach(double floor) const {
  // Evidence of a slip is sought only for a cell that scores 3, and so cannot lift any other.
  const double least = std::max(floor - Repair::kMostEvidence, std::min(floor, kWorthRepairing));
  Vector<std::uint8_t> may_reach(frame_.rows(), least <= ColumnLaw::kOrdinary + 0.5 ? 1 : 0);
  for (Index c = 0; c < model_.columns().size() && least > ColumnLaw::kOrdinary + 0.5; ++c) {
    const ColumnModel& column = model_.columns()[c];
    if (column.role != Role::number) continue;
    const Frame::Column& cells = frame_.column(c);
    for (Index row = 0; row < frame_.rows(); ++row)
      may_reach[row] |= cells.alone[row] >= least - 1e-3 ? 1 : 0;
    if (!column.predictor) continue;
    const Span quiet = column.predictor->inner_tails().within(2.4);
    for (Index row = 0; row < frame_.rows(); ++row) {
      if (quiet.holds(cells.predictions.deviations[row])) continue;
      const auto [sure, keen] = frame_.context_scores(c, row);
      may_reach[row] |= (floor >= model_.likely_score() ? sure : keen) >= least ? 1 : 0;
    }
  }
  Vector<Index> rows;
  for (Index row = 0; row < may_reach.size(); ++row) {
    if (may_reach[row] != 0) rows.push_back(row);
  }
  return rows;
}

void Auditor::assess(std::span<const Index> rows, double floor, Vector<Assessment>& found) {
  const std::span<const Blame::Share> shares = blame_.apportion(frame_, rows);
  const std::size_t width = model_.columns().size();
  for (Index c = 0; c < width; ++c) {
    if (model_.columns()[c].role != Role::number) continue;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (frame_.column(c).flaws[rows[k]] != Frame::Flaw::none) continue;
      const Assessment cell =
          assess_number(model_, frame_, rows[k], c, shares[k * width + c], floor);
      if (cell.finding.score >= floor) found.push_back(cell);
    }
    poll();
  }
}

// The cells that have a flaw, and the categories.
void Auditor::assess_others(Index first_row, Index end_row, double floor,
                            Vector<Assessment>& found) {
  for (Index c = 0; c < model_.columns().size(); ++c) {
    if (!model_.reads(c)) continue;
    const Frame::Flaw* flaws = frame_.column(c).flaws.data();
    const bool is_category = model_.columns()[c].role == Role::category;
    const CategoryModel::Context context = model_.context_of(c);
    for (Index row = first_row; row < end_row; ++row) {
      if (flaws[row] != Frame::Flaw::none) {
        const Assessment cell = assess_flaw(model_, flaws[row], row, c);
        if (cell.finding.score >= floor) found.push_back(cell);
      } else if (is_category) {
        const CategoryModel::Opinion opinion = model_.category_of(c).judge(
            context, frame_.inputs().levels, row, batch_->columns[c].texts[row]);
        if (opinion.score >= floor)
          found.push_back({.finding = {row, c, opinion.score, opinion.kind}, .opinion = opinion});
      }
    }
    if (is_category) poll();
  }
}

Assessment Auditor::assessment_of(Index row, Index column) {
  const std::pair cell(row, column);
  const auto listed = std::ranges::lower_bound(assessments_, cell, {}, cell_of);
  if (listed != assessments_.end() && cell_of(*listed) == cell) return *listed;
  Vector<Assessment> whole_row;
  assess({&row, 1}, 0, whole_row);
  assess_others(row, row + 1, 0, whole_row);
  const auto found = std::ranges::find(whole_row, cell, cell_of);
  return found != whole_row.end() ? *found : Assessment{{row, column, 0, Kind::missing}};
}

Description Auditor::describe(const Finding& finding, const Printer& print) {
  if (!model_.reads(finding.column)) return {};
  return describe_cell(model_, *batch_, frame_, assessment_of(finding.row, finding.column), print);
}

}  // namespace pdr
