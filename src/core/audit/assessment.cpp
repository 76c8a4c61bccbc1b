#include "core/audit/assessment.hpp"
#include "core/base/text.hpp"

namespace pdr {
namespace {

using Standing = ColumnLaw::Standing;

constexpr double kWorthRepairing = 3;
// A far value that lies within so many scales of its prediction is explained by its row.
constexpr double kExplained = 4;

// Keeps a score under a ceiling, and yet in order.
double capped(double score, double ceiling) {
  constexpr double kBend = 1;
  const double excess = score - (ceiling - kBend);
  return excess <= 0 ? score : ceiling - kBend / (1 + excess / (4 * kBend));
}

// Whether it is written with one digit alone, as 999 and -1 are, or nearly, as 7999 is.
bool looks_made_up(double value) {
  const std::string text = to_text(std::abs(value));
  return value < 0 || value == 0 || text.find("999") != std::string::npos ||
         text.find_first_not_of("9.") == std::string::npos;
}

bool is_in_explained_doubt(const ColumnModel& column, double value) {
  const auto doubts = column.law.doubts();
  const auto doubt =
      std::ranges::find_if(doubts, [=](const auto& d) { return d.values.holds(value); });
  return doubt != doubts.end() && column.is_explained[doubt - doubts.begin()] != 0;
}

}  // namespace

Assessment assess_flaw(const TableModel& model, Frame::Flaw flaw, Index row, Index column) {
  using Flaw = Frame::Flaw;
  if (flaw == Flaw::null || flaw == Flaw::blank) {
    const double score = model.columns()[column].null_score;
    return {
        {row, column, score > kWorthRepairing || flaw == Flaw::blank ? score : -1, Kind::missing}};
  }
  return {{row, column, kCertainScore, flaw == Flaw::declared ? Kind::placeholder : Kind::invalid}};
}

Expectation expectation_of(const TableModel& model, const Frame& frame, Index row, Index index,
                           bool given_row) {
  const ColumnModel& column = model.columns()[index];
  const auto spans_within = [&](double score) {
    Vector<Span> spans;
    if (given_row && column.predictor) {
      const Predictions& predictions = frame.column(index).predictions;
      const auto value_at = [&](double deviation) {
        return column.predictor->transform().undo(predictions.means[row] +
                                                  deviation * predictions.scales[row]);
      };
      const Span deviations = column.predictor->deviations_within(score);
      spans = {
          {value_at(std::min(deviations.low, -score)), value_at(std::max(deviations.high, score))}};
      if (column.law.sign() > 0)
        spans[0] = {std::max(spans[0].low, 0.0), std::max(spans[0].high, 0.0)};
    } else {
      spans = column.law.spans_within(score);
    }
    return spans;
  };
  Expectation expectation{spans_within(1.3), spans_within(2.6), column.type, column.decimals,
                          column.law.sign() != 0};
  for (Span& span : expectation.possible) {
    span = {span.low - column.law.step() / 2, span.high + column.law.step() / 2};
  }
  return expectation;
}

Assessment assess_number(const TableModel& model, const Frame& frame, Index row, Index index,
                         const Blame::Share& share, double floor) {
  const ColumnModel& column = model.columns()[index];
  const Frame::Column& cells = frame.column(index);
  const double value = cells.values[row];
  const double likely = model.likely_score();
  Assessment found{{row, index, 0, Kind::extreme}};
  if (column.wraps) return found;
  const bool is_ordinary = cells.alone[row] == 0 && floor > ColumnLaw::kOrdinary + 0.5;
  auto [alone, standing] = is_ordinary ? ColumnLaw::Opinion{0} : column.law.judge(value);
  double context = share.score;
  found.share = share;

  double ceiling = kCertainScore - 1;
  if (standing == Standing::doubtful) {
    const bool is_explained = is_in_explained_doubt(column, value);
    if (is_explained) alone = capped(alone, likely - 1);
    if (!is_explained || value == 0) ceiling = likely - 0.01;
  } else if (standing == Standing::plain && column.predictor &&
             share.swapped_with == Blame::kNobody &&
             std::abs(cells.predictions.deviations[row]) <= kExplained) {
    alone = capped(alone, likely - 0.5);
  }
  double& score = found.finding.score = std::max(alone, context);
  found.rests_on_row = column.predictor && (context > alone || context > kWorthRepairing);
  if (context > alone && alone < kWorthRepairing + 1) found.finding.kind = Kind::inconsistent;

  if (share.swapped_with != Blame::kNobody) {
    found.finding.kind = Kind::swap;
    found.suggestion = frame.column(share.swapped_with).values[row];
    score += Repair::kMostEvidence;
  } else if (score >= kWorthRepairing) {
    const bool is_placeholder =
        standing == Standing::placeholder || (value == 0 && standing != Standing::plain);
    if (is_placeholder) found.finding.kind = Kind::placeholder;
    // Where the row is no help, as when it has other errors, the column may still be.
    const bool row_is_known = column.predictor && cells.predictions.scales[row] < 0.7F;
    const auto repair = find_repair(value, expectation_of(model, frame, row, index, row_is_known));
    if (repair && !(is_placeholder && looks_made_up(value)) && column.valid.holds(repair->value) &&
        (!row_is_known || context >= kWorthRepairing)) {
      found.finding.kind = repair->kind;
      found.suggestion = repair->value;
      score += repair->evidence();
    }
  }
  score = capped(score, ceiling);
  return found;
}

}  // namespace pdr
