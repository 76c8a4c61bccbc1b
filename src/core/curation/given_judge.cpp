#include "core/curation/given_judge.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/joint/codec.hpp"

namespace pdr {
namespace {

Options for_values_alone(Options options) {
  options = options.of_first_column();
  return options;
}

}  // namespace

GivenJudge::GivenJudge(Points points, Vector<Index> places, const Options& options, double level)
    : options_(options),
      valid_(options),
      level_(level),
      overall_(tally_of(points.xs, points.counts), for_values_alone(options), level),
      points_(std::move(points)),
      places_(std::move(places)) {
  if (points_.empty()) return;
  Vector<Index> moves(places_.empty() ? 0 : points_.size());
  conditional_ =
      std::make_unique<Conditional>(points_.xs, points_.ys, points_.counts, options, moves);
  for (std::size_t i = 0; i < places_.size(); poll_at(++i)) places_[i] = moves[places_[i]];
}

Conditional::Rank GivenJudge::rank_of(Reading reading) {
  if (!conditional_) return {1, 0};
  const Point2d point{reading.value, reading.given};
  if (reading.row >= places_.size() || !valid_.contains(point)) return conditional_->rank(point);
  if (ranks_.empty()) ranks_ = conditional_->ranks();
  return ranks_[places_[reading.row]];
}

const GivenJudge::Neighbourhood& GivenJudge::near(double given) {
  if (near_ && near_->given == given) return *near_;
  Neighbourhood near{given, {}, std::nullopt};
  const double rows = conditional_ ? conditional_->rows_near(given) : 0;
  if (pdr::can_judge(rows, level_)) {
    near.usual = {conditional_->most_probable_range(given, 0.5),
                  conditional_->most_probable_range(given, 0.95), true};
  }
  if (const Ranges& middle = near.usual.mpr50; middle.size() > 0 && near.usual.mpr95.size() > 0) {
    // Among few rows, the 95% range would hold the outlier itself.
    const double without_one = std::max(0.5, 1 - 1.5 / rows);
    Ranges ranges = without_one < 0.95 ? conditional_->most_probable_range(given, without_one)
                                       : near.usual.mpr95;
    const Remote& remote = overall_.remote();
    near.is_remote = remote.contains(middle.lows.front()) || remote.contains(middle.highs.back());
    if (!near.is_remote) ranges = remote.clip(ranges, overall_.sample().values);
    near.bulk.emplace(std::move(ranges), *overall_.bulk({}));
  }
  return *(near_ = std::move(near));
}

bool GivenJudge::is_remote(Reading reading) {
  return overall_.remote().contains(reading.value) && !near(reading.given).is_remote;
}

bool GivenJudge::passes(Reading reading) {
  if (!std::isfinite(reading.given)) return false;
  const std::optional<bool> flag = rank_of(reading).flag(level_);
  return flag ? !*flag && !is_remote(reading) : overall_.passes(reading);
}

const Usual& GivenJudge::usual(Reading reading) {
  const Neighbourhood& rows = near(reading.given);
  return rows.bulk ? rows.usual : overall_.usual(reading);
}

const Bulk* GivenJudge::bulk(Reading reading) {
  const Neighbourhood& rows = near(reading.given);
  return rows.bulk ? &*rows.bulk : overall_.bulk(reading);
}

Assessment GivenJudge::assess_valid(Reading reading) {
  const Conditional::Rank rank = rank_of(reading);
  const std::optional<bool> flag = rank.flag(level_);
  Assessment found;
  if (!flag) {
    found = overall_.assess_valid(reading);
    found.ignores_given = true;
    return found;
  }
  found.rank = rank.rank;
  if (is_remote(reading)) {
    found.reason = Reason::remote;
    found.cluster_rows = overall_.remote().cluster_rows(reading.value);
  } else if (*flag) {
    found.reason = Reason::improbable;
  }
  return found;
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
  return std::make_unique<GivenJudge>(std::move(points), std::move(places), rules.options,
                                      rules.level);
}

}  // namespace pdr
