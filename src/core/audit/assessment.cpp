#include "core/audit/assessment.hpp"

#include "core/base/math.hpp"

namespace pdr {
namespace {

using Standing = ColumnLaw::Standing;

// What it adds that two far values just suit each other's columns.
constexpr double kCoincidence = 2.5;
// A far value that lies within so many scales of its prediction is explained by its row.
constexpr double kExplained = 4;
constexpr double kWidelyExplained = 30;  // the same, in a kind of row that stands apart
constexpr double kFarPrediction = 8;     // in standard deviations of the column, as is the next
constexpr double kWideScatter = 1.5;
constexpr double kLoose = 0.5;  // a share of the variance
constexpr double kSmallTable = 1000;

// Keeps a score under a ceiling, and yet in order.
double capped(double score, double ceiling) {
  const double excess = score - (ceiling - 1);
  return excess <= 0 ? score : ceiling - 1 / (1 + excess);
}

bool is_in_explained_doubt(const ColumnModel& column, double value) {
  const auto doubts = column.law.doubts();
  const auto doubt =
      std::ranges::find_if(doubts, [=](const auto& d) { return d.values.holds(value); });
  return doubt != doubts.end() && column.is_explained[doubt - doubts.begin()] != 0;
}

}  // namespace

double likely_score_among(double cells) { return std::max(4.0, math::log10(1 + cells) + 0.5); }

std::optional<double> placeholder_evidence(double value, const ColumnLaw::Opinion& alone,
                                           int decimals) {
  const bool stands_out =
      alone.standing == Standing::placeholder || (value != -1 && alone.score >= kWorthRepairing);
  if (!stands_out || !looks_made_up(value)) return std::nullopt;
  // The more digits the column has, the less likely are nines by chance.
  const double digits = math::log10(std::abs(value)) + decimals;
  return std::clamp(digits - 0.7, 0.0, Repair::kMostEvidence);
}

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
  if (!given_row || !column.predictor)
    return Expectation::of_column(column.law, column.type, column.decimals);
  const Predictions& predictions = frame.column(index).predictions;
  const auto value_at = [&](double deviation) {
    const double value = column.predictor->transform().undo(predictions.means[row] +
                                                            deviation * predictions.scales[row]);
    return column.law.sign() > 0 ? std::max(value, 0.0) : value;
  };
  const auto spans_within = [&](double score) {
    const Span deviations = column.predictor->tails().within(score);
    return Vector<Span>{
        {value_at(std::min(deviations.low, -score)), value_at(std::max(deviations.high, score))}};
  };
  return Expectation::of_row(column.law, column.type, column.decimals,
                             spans_within(Expectation::kUsual),
                             spans_within(Expectation::kPossible));
}

namespace {

// Weighs the evidence on one number.
class Weighing {
 public:
  Weighing(const TableModel& model, const Frame& frame, Index row, Index index,
           const Blame::Share& share)
      : model_(model),
        frame_(frame),
        column_(model.columns()[index]),
        value_(frame.column(index).values[row]),
        deviation_(column_.predictor ? frame.column(index).predictions.deviations[row] : 0),
        scale_(column_.predictor ? frame.column(index).predictions.scales[row] : 1),
        found_{.finding = {row, index, 0, Kind::extreme}, .share = share} {}

  Assessment weigh(ColumnLaw::Opinion alone) {
    const double likely = model_.likely_score();
    const bool is_swap = found_.share.swapped_with != Blame::kNobody;
    is_excused_ = alone.standing == Standing::plain && !is_swap && row_excuses_it(alone.score);
    if (is_excused_) alone.score = capped(std::max(0.0, alone.score - 2), likely - 0.3);
    const bool is_doubtful = alone.standing == Standing::doubtful;
    const bool is_explained = is_doubtful && is_in_explained_doubt(column_, value_);
    is_excused_ = is_excused_ || is_explained;
    if (is_explained) alone.score = capped(alone.score, likely - 0.3);

    const auto [sure, keen] = found_.share.scores;
    double& score = found_.finding.score = std::max(alone.score, sure);
    found_.rests_on_row = column_.predictor && (alone.score < likely || row_tells_much()) &&
                          (is_excused_ || keen > alone.score || keen > kWorthRepairing);
    if (keen > alone.score && alone.score < kWorthRepairing + 1)
      found_.finding.kind = Kind::inconsistent;
    const Kind unexplained = found_.finding.kind;
    const double evidence = explain(alone);
    score += evidence;

    // A relation that many rows miss is no law, so only a wide miss of it is an error.
    const bool is_common_miss = column_.predictor && evidence == 0 && alone.score < likely &&
                                column_.predictor->tails().side_of(deviation_).has_crowd_beyond() &&
                                std::abs(deviation_) * scale_ < 2;
    // A usual value is not wrong for being missed, if such values are always missed, or if the
    // relation is so loose that chance may have made it.
    const bool is_weak_case =
        column_.predictor && alone.score < kWorthRepairing &&
        (column_.predictor->always_misses(value_) ||
         (column_.predictor->explained() < kLoose && model_.table_rows() < kSmallTable));
    const bool is_held_back =
        is_common_miss || is_weak_case || (is_doubtful && (!is_explained || value_ == 0));
    if (is_held_back || score < likely) score = capped(std::max(score, keen + evidence), likely);
    score = std::min(score, kCertainScore - 1);
    // Sound cells reach a lower score often enough that some will suit a repair by chance.
    if (found_.suggestion && !is_swap && score < (is_excused_ ? likely : likely - 1)) {
      found_.suggestion.reset();
      found_.finding.kind = unexplained;
    }
    return found_;
  }

 private:
  [[nodiscard]] double prediction() const {
    return frame_.column(found_.finding.column).predictions.means[found_.finding.row];
  }

  // Whether it is worth saying what rows like this one have.
  [[nodiscard]] bool row_tells_much() const {
    return column_.predictor->explained() > 0.2 || std::abs(prediction()) > 2;
  }

  // The column's own law is a poor guide to a value that its row predicts, or to a kind of row that
  // lies far out or scatters more widely than the whole column does. Doubt about other cells is
  // neither.
  [[nodiscard]] bool row_excuses_it(double alone) const {
    if (!column_.predictor) return false;
    const Predictor& predictor = *column_.predictor;
    const Index row = found_.finding.row;
    const double miss = std::abs(deviation_);
    if (miss <= kExplained && miss * scale_ <= 0.3 * std::abs(predictor.transform().apply(value_)))
      return true;
    const bool is_apart = scale_ >= std::max(kWideScatter, 2 * predictor.usual_scale()) ||
                          std::abs(prediction()) > kFarPrediction;
    if (miss > (is_apart ? kWidelyExplained : kExplained)) return false;
    if (alone < kWorthRepairing) return true;
    if (!is_apart && !row_tells_much()) return false;
    const auto is_in_doubt = [&](const Reliance& other) {
      return frame_.column(other.column).flaws[row] == Frame::Flaw::none &&
             frame_.inputs().features[other.column].strains[row] * other.size > scale_ / 4;
    };
    if (std::ranges::any_of(predictor.reliances(), is_in_doubt)) return false;
    // No scatter is so wide as to excuse a fraction given for a percentage.
    const std::optional<Repair> repair = miss > kExplained ? repair_within(false) : std::nullopt;
    return !repair || std::max(repair->value / value_, value_ / repair->value) < 50;
  }

  // Looks for what went wrong, and returns what so neat an account adds to the score.
  double explain(const ColumnLaw::Opinion& alone) {
    Finding& finding = found_.finding;
    if (const Index other = found_.share.swapped_with; other != Blame::kNobody) {
      finding.kind = Kind::swap;
      found_.suggestion = frame_.column(other).values[finding.row];
      return finding.score < kWorthRepairing ? 0 : kCoincidence;
    }
    if (finding.score < kWorthRepairing) return 0;
    const bool is_repeated = alone.standing == Standing::placeholder;
    if (is_repeated || (value_ == 0 && alone.standing != Standing::plain))
      finding.kind = Kind::placeholder;
    if (const auto evidence = placeholder_evidence(value_, alone, column_.decimals)) {
      finding.kind = Kind::placeholder;
      return *evidence;
    }
    // Where the row is no help, as when it has other errors, the column may still be.
    std::optional<Repair> repair;
    if (column_.predictor && found_.share.scores.keen >= kWorthRepairing)
      repair = repair_within(true);
    const bool row_is_vague = !column_.predictor || scale_ > 0.5;
    if (!repair && !is_excused_ && row_is_vague) repair = repair_within(false);
    if (!repair) return 0;
    finding.kind = repair->kind;
    found_.suggestion = repair->value;
    // A tail so long that it reaches another power of ten is itself made of such slips.
    const double gross =
        repair->is_decimal ? std::clamp((std::abs(deviation_) - 6) / 2, 0.0, 3.0) : 0;
    return std::min(repair->evidence() + gross, Repair::kMostEvidence);
  }

  [[nodiscard]] std::optional<Repair> repair_within(bool given_row) const {
    Expectation expectation =
        expectation_of(model_, frame_, found_.finding.row, found_.finding.column, given_row);
    expectation.is_surely_wrong = found_.share.rival == Blame::kNobody;
    const std::optional<Repair> repair = find_repair(value_, expectation);
    return repair && column_.valid.holds(repair->value) ? repair : std::nullopt;
  }

  const TableModel& model_;
  const Frame& frame_;
  const ColumnModel& column_;
  double value_;
  double deviation_;
  double scale_;
  bool is_excused_ = false;
  Assessment found_;
};

}  // namespace

Assessment assess_number(const TableModel& model, const Frame& frame, Index row, Index index,
                         const Blame::Share& share, double floor) {
  const ColumnModel& column = model.columns()[index];
  const Frame::Column& cells = frame.column(index);
  const bool is_ordinary = cells.alone[row] == 0 && floor > ColumnLaw::kOrdinary + 0.5;
  if (column.wraps || (is_ordinary && share.scores.keen < std::min(floor, kWorthRepairing) &&
                       share.swapped_with == Blame::kNobody)) {
    return {{row, index, 0, Kind::extreme}};
  }
  return Weighing(model, frame, row, index, share).weigh(column.law.judge(cells.values[row]));
}

}  // namespace pdr
