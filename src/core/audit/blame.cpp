#include "core/audit/blame.hpp"

#include <numeric>
#include "core/audit/assessment.hpp"

namespace pdr {
namespace {

constexpr double kSuspect = 2.0;
constexpr std::size_t kMostSuspects = 6;
constexpr int kMostRounds = 3;
constexpr double kTooCloseToCall = 1;

// What a score adds to a row's surprise. One huge score must not drown out all the others.
double surprise_of(double score) {
  const double excess = std::max(0.0, score - 0.7);
  return excess / (1 + excess / 30);
}

}  // namespace

std::span<Blame::Share> Blame::shares_of(Index slot) {
  return std::span(shares_).subspan(slot * model_.columns().size(), model_.columns().size());
}

std::span<const Blame::Share> Blame::apportion(const Frame& frame, std::span<const Index> rows) {
  const std::size_t width = model_.columns().size();
  shares_.assign(rows.size() * width, {});
  is_blamed_.assign(shares_.size(), 0);
  Vector<Index> slots(rows.size());  // of the rows that are still in question
  std::iota(slots.begin(), slots.end(), 0);
  Vector<Index> sources(rows.begin(), rows.end());  // their rows in the frame that has them
  for (const Index slot : slots) {
    for (Index c = 0; c < width; ++c)
      shares_of(slot)[c].scores = frame.context_scores(c, rows[slot]);
  }

  const Frame* current = &frame;
  for (int round = 0; round < kMostRounds; ++round) {
    planned_.clear();
    for (Index place = 0; place < slots.size(); ++place) {
      plan_trials(*current, sources[place], place, slots[place], round == 0);
    }
    if (planned_.empty()) break;
    run_trials(*current, sources);
    Vector<Index> next_slots;
    sources.clear();
    for (std::size_t first = 0, end = 0; first < planned_.size(); first = end) {
      while (end < planned_.size() && planned_[end].place == planned_[first].place) ++end;
      const std::span<const Trial> trials(&planned_[first], end - first);
      next_slots.push_back(slots[trials[0].place]);
      settle(trials, next_slots.back());
      sources.push_back(static_cast<Index>(
          &*std::ranges::min_element(trials, {}, &Trial::surprise) - planned_.data()));
    }
    slots = std::move(next_slots);
    std::swap(trials_, repaired_);
    current = &repaired_;
  }
  return shares_;
}

void Blame::plan_trials(const Frame& frame, Index row, Index place, Index slot, bool may_swap) {
  const std::span<const ColumnModel> models = model_.columns();
  const std::span<const Share> shares = shares_of(slot);
  const auto score_of = [&](Index c) {
    return std::max<double>(shares[c].scores.keen, may_swap ? frame.column(c).alone[row] : 0);
  };
  Vector<Index> suspects;
  for (Index c = 0; c < models.size(); ++c) {
    if (models[c].role != ColumnModel::Role::number || is_blamed_[slot * models.size() + c] != 0)
      continue;
    if (score_of(c) >= kSuspect) suspects.push_back(c);
  }
  if (suspects.size() < 2) return;
  std::ranges::stable_sort(suspects, std::greater(), score_of);
  suspects.resize(std::min(suspects.size(), kMostSuspects));

  const auto would_suit = [&](Index from, Index to) {
    const double value = frame.column(from).values[row];
    return models[from].type == models[to].type && value != frame.column(to).values[row] &&
           value != 0 && score_of(from) >= 3 && models[to].law.judge(value).score <= 3;
  };
  for (std::size_t k = 0; k < suspects.size(); ++k) {
    const Index c = suspects[k];
    if (shares[c].scores.keen >= kSuspect) planned_.push_back({place, c, kNobody});
    for (const Index other : std::span(suspects).first(may_swap ? k : 0)) {
      if (would_suit(c, other) && would_suit(other, c)) planned_.push_back({place, c, other});
    }
  }
}

void Blame::run_trials(const Frame& frame, std::span<const Index> rows) {
  const std::span<const ColumnModel> models = model_.columns();
  Vector<Index> sources;
  for (const Trial& trial : planned_) sources.push_back(rows[trial.place]);
  trials_.copy(frame, sources);
  for (Index t = 0; t < planned_.size(); ++t) {
    const auto [place, column, other, surprise] = planned_[t];
    const Frame::Column& cells = frame.column(column);
    if (other != kNobody) {
      trials_.set_value(column, t, frame.column(other).values[sources[t]]);
      trials_.set_value(other, t, cells.values[sources[t]]);
      planned_[t].surprise = 1.5;  // two wrong cells are a rarer accident than one
    } else if (const auto& predictor = models[column].predictor) {
      const double expected = predictor->transform().undo(cells.predictions.means[sources[t]]);
      trials_.set_value(column, t, rounded_to(expected, models[column].decimals));
      // Among cells that explain a row equally well, a common slip points to the culprit.
      if (frame.context_scores(column, sources[t]).keen < kWorthRepairing) continue;
      const auto repair = find_repair(cells.values[sources[t]],
                                      expectation_of(model_, frame, sources[t], column, true));
      if (repair)
        planned_[t].surprise = repair->is_decimal ? -2 : std::min(0.0, 0.3 - repair->evidence());
    }
  }
  trials_.judge_alone();
  trials_.predict();
  for (Index c = 0; c < models.size(); ++c) {
    for (Index t = 0; models[c].role == ColumnModel::Role::number && t < planned_.size(); ++t) {
      const double alone = trials_.column(c).alone[t];
      planned_[t].surprise += surprise_of(std::max(trials_.context_scores(c, t).keen, alone));
    }
  }
}

void Blame::settle(std::span<const Trial> trials, Index slot) {
  const std::span<Share> shares = shares_of(slot);
  std::uint8_t* is_blamed = &is_blamed_[slot * shares.size()];
  const Trial& best = *std::ranges::min_element(trials, {}, &Trial::surprise);
  const auto score_after = [&](const Trial& trial, Index column) {
    const auto t = static_cast<Index>(&trial - planned_.data());
    return trials_.context_scores(column, t);
  };
  const bool is_swap = best.other != kNobody;
  if (is_swap &&
      std::max(score_after(best, best.column).keen, score_after(best, best.other).keen) > 3)
    return;
  Share& culprit = shares[best.column];
  is_blamed[best.column] = 1;
  if (is_swap) is_blamed[best.other] = 1;

  // The culprit answers for the surprise that it caused, as far as its own can bear that out.
  const Frame::Scores own = culprit.scores;
  const auto inherit = [](double& score, double own_score, double victim) {
    score = std::max(score, std::min(victim, 1.5 * own_score));
  };
  Vector<double> before(shares.size());
  for (Index c = 0; c < shares.size(); ++c) {
    Frame::Scores& scores = shares[c].scores;
    before[c] = scores.keen;
    if (is_blamed[c] != 0 || scores.keen < 1) continue;
    const Frame::Scores after = score_after(best, c);
    if (after.keen < scores.keen / 2) {
      inherit(culprit.scores.sure, own.sure, scores.sure);
      inherit(culprit.scores.keen, own.keen, scores.keen);
    }
    scores = {std::min(scores.sure, after.sure), std::min(scores.keen, after.keen)};
  }
  if (is_swap) {
    Frame::Scores& other = shares[best.other].scores;
    culprit.scores = other = {std::max(culprit.scores.sure, other.sure),
                              std::max(culprit.scores.keen, other.keen)};
    culprit.swapped_with = best.other;
    shares[best.other].swapped_with = best.column;
    return;
  }

  // A suspect that was nearly chosen keeps some of its score for the order, but is not listed too.
  double closest = kTooCloseToCall;
  for (const Trial& trial : trials) {
    if (&trial == &best || trial.other != kNobody ||
        score_after(trial, best.column).keen > own.keen / 2)
      continue;
    const double gap = trial.surprise - best.surprise;
    const double kept = std::min(before[trial.column], culprit.scores.keen) - 0.7 - 1.6 * gap;
    shares[trial.column].scores.keen = std::max(shares[trial.column].scores.keen, kept);
    if (gap >= closest) continue;
    closest = gap;
    culprit.rival = trial.column;
  }
}

}  // namespace pdr
