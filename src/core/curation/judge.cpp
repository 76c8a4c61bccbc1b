#include "core/curation/judge.hpp"

#include <algorithm>
#include <cmath>

#include "core/curation/given_judge.hpp"
#include "core/joint/codec.hpp"
#include "core/model/codec.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr {
namespace {

Reason fault_of(Reading reading, const Rules& rules) {
  const double x = reading.value;
  const Options& options = rules.options;
  if (rules.is_placeholder(x)) return Reason::placeholder;
  if (!std::isfinite(x)) return Reason::not_finite;
  if (options.lower_limit && x < *options.lower_limit) return Reason::below_limit;
  if (x > options.highest_valid()) return Reason::above_limit;
  if (x < options.lowest_valid()) return Reason::not_positive;
  return std::isfinite(reading.given) ? Reason::none : Reason::given_not_finite;
}

Side side_of(double x, Reason reason, const Usual& usual, const Options& options) {
  if (reason == Reason::above_limit || x == HUGE_VAL) return Side::high;
  if (reason < Reason::not_finite || x == -HUGE_VAL) return Side::low;
  return options.period ? Side::none : usual.side_of(x);
}

Reason reason_for(const Scoring& scoring, bool is_flagged) {
  if (scoring.is_likely_error) return Reason::likely_error;
  if (scoring.is_doubtful) return Reason::doubtful;
  return is_flagged ? Reason::flagged : Reason::none;
}

}  // namespace

Judgement Judge::judge(Reading reading, const Rules& rules) {
  const double x = reading.value;
  Judgement found;
  found.reason = fault_of(reading, rules);
  Scorer* const column = std::isfinite(x) ? scorer() : nullptr;
  if (found.is_invalid()) {
    found.rank = 0;
    found.score = column != nullptr ? column->score(x).score : kCertainScore;
    if (column != nullptr && found.reason < Reason::not_finite) {
      found.suggestion = column->suggestion_for_invalid(x);
    }
  } else if (column != nullptr) {
    const auto [rank, is_flagged, scoring, ignores_given] = evidence(reading);
    found.reason = reason_for(scoring, is_flagged);
    found.rank = rank;
    found.ignores_given = ignores_given;
    found.score = scoring.score;
    found.suggestion = scoring.suggestion;
    found.looks_like_placeholder = scoring.is_placeholder;
    if (scoring.is_suspect()) found.cluster_rows = column->cluster_rows(x);
  }
  found.is_judged = found.is_invalid() || can_judge();
  const Usual& ordinary = usual(reading);
  found.side = side_of(x, found.reason, ordinary, rules.options);
  if (std::isfinite(x) && ordinary.bulk.size() > 0) {
    found.distance = ordinary.distance(x, rules.options.period);
  }
  return found;
}

std::unique_ptr<Judge> make_judge(Doubles values, Doubles givens, const Rules& rules) {
  Vector<double> known;
  if (!rules.placeholders.empty()) {
    known.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      known[i] = rules.is_placeholder(values[i]) ? std::nan("") : values[i];
      poll_at(i);
    }
    values = known;
  }
  if (rules.has_given) return make_given_judge(values, givens, rules);
  return std::make_unique<ColumnJudge>(tally_of_rows(values), rules.options, rules);
}

std::unique_ptr<Judge> open_judge(std::string_view model, const Rules& rules) {
  if (rules.has_given) {
    StoredPoints stored = decode_points(model);
    return std::make_unique<GivenJudge>(std::move(stored.points), Vector<Index>(), stored.options,
                                        rules);
  }
  StoredTally stored = decode(model);
  return std::make_unique<ColumnJudge>(std::move(stored.tally), stored.options, rules);
}

char model_kind(const Rules& rules) { return rules.has_given ? kModel2dKind : kModelKind; }

}  // namespace pdr
