#include "core/curation/column_judge.hpp"

#include <utility>

#include "core/model/codec.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

// A `period` wraps the value as well as the given, though it may be meant for the given alone.
// Values whose middle half spans more than a turn are then scored as they stand.
Options for_scoring(Options options, const Sample& sample, const Rules& rules) {
  if (rules.has_given && options.period && !rules.options.period_y &&
      quantile(sample, 0.75) - quantile(sample, 0.25) > *options.period) {
    options.period.reset();
  }
  return options;
}

}  // namespace

ColumnJudge::ColumnJudge(Tally tally, const Options& options, const Rules& rules)
    : tally_(std::move(tally)), fit_(tally_.sample(), options), cutoffs_(fit_, rules.level) {
  if (fit_.empty()) return;
  scorer_.emplace(fit_.sample(), for_scoring(options, fit_.sample(), rules), rules.type);
}

bool ColumnJudge::is_flagged(double x) {
  if (const auto flag = cutoffs_.sure_flag(x)) return *flag;
  return cutoffs_.can_judge() && cutoffs_.flag(fit_, x);
}

bool ColumnJudge::passes(Reading reading) {
  return !is_flagged(reading.value) && !(scorer_ && scorer_->suspects(reading.value));
}

// A dense cluster of errors is part of a Most Probable Range, and so is a lone one among few rows.
Ranges ColumnJudge::without_suspects(const Ranges& ranges, Scorer& scorer) const {
  const Doubles values = fit_.sample().values;
  Ranges kept;
  for (std::size_t i = 0; i < ranges.size(); poll_at(++i)) {
    std::size_t first = count_below(values, ranges.lows[i]);
    std::size_t end = count_below(values, ranges.highs[i]) + 1;
    while (first < end && scorer.suspects(values[first])) poll_at(++first);
    while (first < end && scorer.suspects(values[end - 1])) poll_at(--end);
    if (first < end) kept.add(values[first], values[end - 1]);
  }
  return kept;
}

const Usual& ColumnJudge::usual(Reading /*reading*/) {
  if (!scorer_ || usual_.mpr95.size() > 0) return usual_;
  const auto shortened = [](Ranges ranges) {
    return in_few_pieces(std::move(ranges), Usual::kMostPieces);
  };
  const Ranges most = most_probable_range(fit_, 0.95);
  usual_ = {shortened(most_probable_range(fit_, 0.5)), shortened(most),
            shortened(without_suspects(most, *scorer_))};
  return usual_;
}

Judge::Evidence ColumnJudge::evidence(Reading reading) {
  const double x = reading.value;
  return {fit_.rank(x), is_flagged(x), scorer()->score(x)};
}

Vector<char> ColumnJudge::model() const {
  const Encoder encoder(fit_.sample(), fit_.options());
  Vector<char> bytes(encoder.size());
  encoder.write(bytes.data());
  return bytes;
}

}  // namespace pdr
