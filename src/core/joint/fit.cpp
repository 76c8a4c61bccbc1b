#include "core/joint/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/math.hpp"
#include "core/density/copies.hpp"

namespace pdr {
namespace {

std::optional<Circle> circle_of(Doubles values, std::optional<double> period) {
  if (!period) return std::nullopt;
  return Circle::of(*period, std::ranges::min(values));
}

double wrapped_on(const std::optional<Circle>& circle, double value) {
  return circle ? circle->wrap(value) : value;
}

Points within_one_turn(Points points, const std::optional<Circle>& x,
                       const std::optional<Circle>& y, std::span<Index> places) {
  if (!x && !y) return points;
  bool moved = false;
  for (std::size_t i = 0; i < points.size(); ++i) {
    moved = moved || (x && !x->holds(points.xs[i])) || (y && !y->holds(points.ys[i]));
    points.xs[i] = wrapped_on(x, points.xs[i]);
    points.ys[i] = wrapped_on(y, points.ys[i]);
    poll_at(i);
  }
  if (!moved) return points;
  Vector<Index> moves(points.size());
  Points wrapped = points_of(points.xs, points.ys, points.counts, moves);
  wrapped.invalid = points.invalid;
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = moves[places[i]];
    poll_at(i);
  }
  return wrapped;
}

Vector<double> logs_of(Doubles values, const Options& options) {
  Vector<double> logs(options.scale == Scale::log ? values.size() : 0);
  math::log(values.first(logs.size()), logs);
  return logs;
}

}  // namespace

JointFit::JointFit(Points points, const Options& options, std::span<Index> places)
    : options_(options),
      valid_(options),
      x_circle_(circle_of(points.xs, options.period)),
      y_circle_(circle_of(points.ys, options.second_period())),
      points_(within_one_turn(std::move(points), x_circle_, y_circle_, places)),
      logs_(logs_of(points_.xs, options)),
      x_(x_positions(), points_.counts, points_.rows,
         {options.bandwidth, options.adjust.value_or(1), x_circle_}),
      y_(points_.ys, points_.counts, points_.rows,
         {options.bandwidth_y, options.adjust.value_or(1), y_circle_}),
      grid_(x_, y_, cloud()),
      sum_(grid_),
      scores_(sum_.over_others()),
      ranking_(scores_, points_.counts, points_.rows) {
  score_sparse_points();
}

// An error is repeated in one column as often as in both. So a few sparse rows count as copies of
// each other if they share x or y.
void JointFit::score_sparse_points() {
  for (Index i = 0; i < scores_.size(); poll_at(++i)) {
    if (scores_[i] >= kMostFew) continue;
    sparse_.push_back(i);
    sparse_sums_.push_back(std::max(scores_[i], 0.0));
    if (scores_[i] < kIsolatedSum) {
      poll();
      scores_[i] = isolation().score(position_of_point(i), {&i, 1});
    }
  }
  for (const Index& i : sparse_) score_as_copies({&i, 1});

  Vector<double> along(sparse_.size());
  for (const Doubles axis : {Doubles(points_.xs), Doubles(points_.ys)}) {
    for (std::size_t k = 0; k < along.size(); poll_at(++k)) along[k] = axis[sparse_[k]];
    Vector<Index> order = ascending_order(along);
    for (std::size_t k = 0; k < order.size(); poll_at(++k)) order[k] = sparse_[order[k]];
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
      while (end < order.size() && axis[order[end]] == axis[order[first]]) poll_at(++end);
      if (end - first > 1) score_as_copies(std::span(order).subspan(first, end - first));
    }
  }
}

void JointFit::score_as_copies(std::span<const Index> group) {
  poll();
  double rows = 0;
  for (const Index i : group) rows += points_.counts[i];
  if (rows == 1 || !are_few(rows, points_.rows)) return;
  for (const Index i : group) {
    const Point2d at = position_of_point(i);
    double copies = points_.counts[i] - 1;
    for (const Index j : group) {
      if (j != i) copies += points_.counts[j] * kernel_between(grid_, at, position_of_point(j));
    }
    double score = score_with_copies(sum_of(i) - 1 - copies, copies);
    if (score < kIsolatedSum) score = isolation().score(at, group, 1 + copies);
    scores_[i] = std::min(scores_[i], score);
  }
}

const Isolation& JointFit::isolation() {
  return isolation_ ? *isolation_ : isolation_.emplace(grid_, cloud());
}

Point2d JointFit::wrapped(Point2d valid) const {
  return {wrapped_on(x_circle_, valid.x), wrapped_on(y_circle_, valid.y)};
}

double JointFit::position_of(double x) const { return logs_.empty() ? x : math::log(x); }

double JointFit::value_at(double position) const {
  return logs_.empty() ? position : math::exp(position);
}

double JointFit::sum_of(std::size_t i) const {
  if (scores_[i] >= kMostFew) return 1 + scores_[i];
  return 1 + sparse_sums_[std::ranges::lower_bound(sparse_, i) - sparse_.begin()];
}

double JointFit::sum_at(Point2d position) {
  const auto x = x_.locate(position.x);
  const auto y = y_.locate(position.y);
  return x && y ? sum_.at(*x, *y) : 0;
}

double JointFit::score_at(Point2d position) {
  const double sum = sum_at(position);
  return sum >= kIsolatedSum ? sum : isolation().score(position);
}

double JointFit::density_from(double sum) const {
  if (sum < 1e-200) return 0;  // the kernels stop falling at 1e-261
  if (x_.bandwidth() == 0 || y_.bandwidth() == 0) return HUGE_VAL;
  const double peak = sum / (2 * std::numbers::pi * points_.rows);
  const auto [narrow, wide] = std::minmax({x_.kernel_width(), y_.kernel_width()});
  return narrow < 1 && wide > 1 ? peak / (narrow * wide) : peak / narrow / wide;
}

double JointFit::density(Point2d p) {
  if (!is_valid(p)) return 0;
  p = wrapped(p);
  if (const auto i = points_.index_of(p)) return density_of(*i);
  return density_from(sum_at({position_of(p.x), p.y}));
}

double JointFit::rank(Point2d p) {
  if (!is_valid(p)) return 0;
  p = wrapped(p);
  if (const auto i = points_.index_of(p)) return ranking_.ranks()[*i];
  return ranking_.rank_of_new(score_at({position_of(p.x), p.y}));
}

// Nearly always the sum alone decides, with no search for the point among the fitted ones.
bool JointFit::flag(Point2d p, double level) {
  constexpr std::size_t kMostCutoffs = 8;  // each takes a pass over the points
  if (!is_valid(p)) return true;
  auto cutoff = std::ranges::find(cutoffs_, level, &Cutoff::level);
  if (cutoff == cutoffs_.end() && cutoffs_.size() < kMostCutoffs) {
    // A fitted point's sum is one more than its score, or else at most one more than kMostFew.
    const Tie tie = ranking_.tie_at_level(level);
    cutoff = cutoffs_.insert(cutoff, {level, tie.lowest * (1 - 1e-5) - 1e-5,
                                      std::max(tie.highest, kMostFew) * (1 + 1e-5) + 1.01});
  }
  if (cutoff != cutoffs_.end()) {
    const Point2d at = wrapped(p);
    const double sum = sum_at({position_of(at.x), at.y});
    if (sum > cutoff->unflagged_over) return false;
    if (sum < cutoff->flagged_under) return true;
  }
  return rank(p) <= level;
}

}  // namespace pdr
