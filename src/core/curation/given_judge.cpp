#include "core/curation/given_judge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/joint/codec.hpp"

namespace pdr {

GivenJudge::GivenJudge(Points points, Vector<Index> places, const Options& options,
                       const Rules& rules)
    : options_(options),
      valid_(options),
      level_(rules.level),
      overall_(tally_of(points.xs, points.counts), options.of_first_column(), rules),
      points_(std::move(points)),
      places_(std::move(places)) {
  if (points_.empty()) return;
  Vector<Index> moves(places_.empty() ? 0 : points_.size());
  conditional_ =
      std::make_unique<Conditional>(points_.xs, points_.ys, points_.counts, options, moves);
  for (std::size_t i = 0; i < places_.size(); poll_at(++i)) places_[i] = moves[places_[i]];
  learn_tails();
}

// From an even sample of the rows, no larger than an audit's.
void GivenJudge::learn_tails() {
  constexpr double kFewestRows = 30;
  const double share = std::min(1.0, kMostSampleRows / points_.rows);
  Vector<double> deviations;
  double owed = 0.5;
  for (std::size_t i = 0; i < points_.size(); poll_at(++i)) {
    owed += share * points_.counts[i];
    if (owed < 1) continue;
    const auto rows = static_cast<std::size_t>(owed);
    owed -= static_cast<double>(rows);
    if (const auto deviation = conditional_->deviation({points_.xs[i], points_.ys[i]})) {
      deviations.insert(deviations.end(), rows, *deviation);
    }
  }
  const Tally tally = tally_of(std::move(deviations));
  if (tally.rows < kFewestRows) return;
  // The deviations of angles are angles, and the others are in median distances from the trend.
  const double unit = options_.period ? *options_.period / 360 : 1.5;
  tails_.emplace(
      Quantiles(tally.sample(), 0), tally.rows,
      Tail::Limits{
          .least_scale = unit / 2, .least_shape = 0.1, .most_shape = 1, .least_step = 0.3 * unit});
}

Conditional::Rank GivenJudge::rank_of(Reading reading) {
  if (!conditional_) return {1, 0};
  const Point2d point{reading.value, reading.given};
  if (reading.row >= places_.size() || !valid_.contains(point)) return conditional_->rank(point);
  if (ranks_.empty()) ranks_ = conditional_->ranks();
  return ranks_[places_[reading.row]];
}

std::optional<double> GivenJudge::context_score(Reading reading) const {
  if (!tails_) return std::nullopt;
  const std::optional<double> deviation = conditional_->deviation({reading.value, reading.given});
  return deviation ? std::optional(tails_->score(*deviation)) : std::nullopt;
}

Scoring GivenJudge::scoring_of(Reading reading) {
  const std::optional<double> score = context_score(reading);
  if (!score) return scorer()->score(reading.value);
  GivenContext context{*score, nullptr};
  if (!options_.period) {
    context.span_within = [&](double most) {
      const Span deviations = tails_->within(most);
      return Span{conditional_->value_at(reading.given, deviations.low),
                  conditional_->value_at(reading.given, deviations.high)};
    };
  }
  return scorer()->score(reading.value, &context);
}

bool GivenJudge::passes(Reading reading) {
  if (!valid_.contains({reading.value, reading.given})) return false;
  if (!conditional_) return true;
  const std::optional<bool> flag = rank_of(reading).flag(level_);
  if (flag ? *flag : overall_.is_flagged(reading.value)) return false;
  return scorer()->clears(reading.value, context_score(reading).value_or(0)) ||
         !scoring_of(reading).is_suspect();
}

const Usual& GivenJudge::usual(Reading reading) {
  const double given = reading.given;
  if (last_given_ != given) {
    Usual usual;
    if (conditional_ && pdr::can_judge(conditional_->rows_near(given), level_)) {
      const Ranges most = conditional_->most_probable_range(given, 0.95, Usual::kMostPieces);
      usual = {conditional_->most_probable_range(given, 0.5, Usual::kMostPieces), most, {}, true};
      for (std::size_t i = 0; i < most.size(); ++i) {
        const auto is_suspect = [&](double x) { return scoring_of({x, given}).is_suspect(); };
        if (most.size() == 1 || !is_suspect(std::midpoint(most.lows[i], most.highs[i]))) {
          usual.bulk.add(most.lows[i], most.highs[i]);
        }
      }
    }
    last_usual_ = std::move(usual);
    last_given_ = given;
  }
  const bool is_known = last_usual_.mpr50.size() > 0 && last_usual_.mpr95.size() > 0;
  return is_known ? last_usual_ : overall_.usual(reading);
}

Judge::Evidence GivenJudge::evidence(Reading reading) {
  const Conditional::Rank rank = rank_of(reading);
  const Scoring scoring = scoring_of(reading);
  if (const std::optional<bool> flag = rank.flag(level_)) return {rank.rank, *flag, scoring};
  const Evidence alone = overall_.evidence(reading);
  // A value that only its given shows to be wrong has not been judged without it.
  return {alone.rank, alone.is_flagged, scoring,
          alone.scoring.is_suspect() || !scoring.is_suspect()};
}

Vector<char> GivenJudge::model() const { return encode_points(points_, options_); }

std::unique_ptr<Judge> make_given_judge(Doubles values, Doubles givens, const Rules& rules) {
  const ValidPoints valid(rules.options);
  Vector<double> xs;
  Vector<double> ys;
  for (std::size_t row = 0; row < values.size(); ++row) {
    poll_at(row);
    if (!valid.contains({values[row], givens[row]})) continue;
    xs.push_back(values[row]);
    ys.push_back(givens[row]);
  }
  Vector<Index> places(values.size(), 0);
  Points points = xs.empty() ? Points() : points_of(xs, ys, {}, {places.data(), xs.size()});
  points.invalid = static_cast<double>(values.size() - xs.size());
  for (std::size_t row = values.size(), next = xs.size(); row-- > 0;) {
    places[row] = valid.contains({values[row], givens[row]}) ? places[--next] : 0;
    poll_at(row);
  }
  return std::make_unique<GivenJudge>(std::move(points), std::move(places), rules.options, rules);
}

}  // namespace pdr
