#include "core/joint/points.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "core/base/error.hpp"
#include "core/tally/accumulator.hpp"
#include "core/tally/search.hpp"
#include "core/tally/tally.hpp"

namespace pdr {
namespace {

void check_size(const Points& points) {
  check_rows(points.invalid);
  if (points.rows <= kMostPointRows) return;
  throw Error(Fault::too_large,
              "a group of two columns has " + to_text(points.rows) +
                  " rows, more than the limit of " + to_text(kMostPointRows),
              "Split the group, or fit a sample of it.");
}

void resize(Points& points, std::size_t size) {
  for (Vector<double>* column : {&points.xs, &points.ys, &points.counts}) {
    column->resize(size);
    if (size < column->capacity() / 2) *column = Vector<double>(column->begin(), column->end());
  }
}

// Puts rows that share an x in the order of y.
void sort_run(std::span<double> ys, std::span<Index> rows) {
  constexpr std::size_t kMostToInsert = 12;
  if (ys.size() <= kMostToInsert) {
    for (std::size_t i = 1; i < ys.size(); ++i) {
      for (std::size_t j = i; j > 0 && ys[j] < ys[j - 1]; --j) {
        std::swap(ys[j], ys[j - 1]);
        std::swap(rows[j], rows[j - 1]);
      }
    }
    return;
  }
  const Vector<double> old_ys(ys.begin(), ys.end());
  const Vector<Index> old_rows(rows.begin(), rows.end());
  const Vector<Index> order = ascending_order(ys);
  for (std::size_t i = 0; i < order.size(); ++i) {
    ys[i] = old_ys[order[i]];
    rows[i] = old_rows[order[i]];
    poll_at(i);
  }
}

Points merged(const Points& a, const Points& b) {
  Points all{{}, {}, {}, a.rows + b.rows, a.invalid + b.invalid};
  resize(all, a.size() + b.size());
  const auto at = [](const Points& points, std::size_t i) {
    return i < points.size() ? std::pair(points.xs[i], points.ys[i]) : std::pair(HUGE_VAL, 0.0);
  };
  std::size_t size = 0;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size(); ++size) {
    const auto least = std::min(at(a, i), at(b, j));
    std::tie(all.xs[size], all.ys[size]) = least;
    all.counts[size] = at(a, i) == least ? a.counts[i++] : 0;
    if (at(b, j) == least) all.counts[size] += b.counts[j++];
    poll_at(size);
  }
  resize(all, size);
  check_size(all);
  return all;
}

}  // namespace

std::optional<std::size_t> Points::index_of(Point2d point) const {
  const std::size_t first = count_below(xs, point.x);
  const std::size_t run =
      count_leading(Doubles(xs).subspan(first), [&](double x) { return x == point.x; });
  const std::size_t i = first + count_below(Doubles(ys).subspan(first, run), point.y);
  if (i < first + run && ys[i] == point.y) return i;
  return std::nullopt;
}

ValidPoints::ValidPoints(const Options& options)
    : lowest_(options.lowest_valid()), highest_(options.highest_valid()) {
  Options unusable;
  unusable.selector = options.selector;
  unusable.kernel = options.kernel;
  unusable.adaptive = options.adaptive;
  unusable.discrete = options.discrete;
  if (unusable == Options()) return;
  throw Error(Fault::bad_argument, to_text(unusable) + " has no meaning for two columns",
              "Two columns take bandwidth, bandwidth_y, adjust, period, period_y, and for the "
              "first column lower_limit, upper_limit and scale.");
}

Points points_of(Doubles xs, Doubles ys, Doubles counts, std::span<Index> places) {
  Vector<Index> order = ascending_order(xs);
  Points points;
  resize(points, order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    fetch_ahead(xs, order, i);
    fetch_ahead(ys, order, i);
    points.xs[i] = xs[order[i]] + 0.0;  // -0.0 becomes 0.0
    points.ys[i] = ys[order[i]] + 0.0;
    poll_at(i);
  }
  std::size_t size = 0;
  double rows = 0;
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    const double x = points.xs[first];
    for (end = first + 1; end < order.size() && points.xs[end] == x;) ++end;
    if (end - first > 1) sort_run({&points.ys[first], end - first}, {&order[first], end - first});
    for (std::size_t i = first; i < end; ++i) {
      if (i == first || points.ys[i] != points.ys[size - 1]) {
        points.xs[size] = x;
        points.ys[size] = points.ys[i];
        points.counts[size++] = 0;
      }
      const double count = counts.empty() ? 1 : counts[order[i]];
      points.counts[size - 1] += count;
      rows += count;
      if (!places.empty()) places[order[i]] = static_cast<Index>(size - 1);
      poll_at(i);
    }
  }
  points.rows = rows;
  resize(points, size);
  check_size(points);
  return points;
}

void PointAccumulator::add(Point2d valid) {
  pending_.xs.push_back(valid.x);
  pending_.ys.push_back(valid.y);
  if (!pending_.counts.empty()) pending_.counts.push_back(1);
  settle_if_full();
}

void PointAccumulator::add(const Points& part) {
  // Merging each of many small parts into many points would take quadratic time.
  if (part.size() * 16 >= points_.size()) {
    points_ = merged(points_, part);
    return;
  }
  points_.invalid += part.invalid;
  pending_.counts.resize(pending_.size(), 1);
  pending_.xs.insert(pending_.xs.end(), part.xs.begin(), part.xs.end());
  pending_.ys.insert(pending_.ys.end(), part.ys.begin(), part.ys.end());
  pending_.counts.insert(pending_.counts.end(), part.counts.begin(), part.counts.end());
  settle_if_full();
}

void PointAccumulator::settle_if_full() {
  if (pending_.size() >= batch_size_for(points_.size(), points_.rows)) points();
}

const Points& PointAccumulator::points() {
  if (!pending_.empty()) {
    Points batch = points_of(pending_.xs, pending_.ys, pending_.counts);
    pending_ = {};
    if (points_.empty()) batch.invalid = points_.invalid;
    points_ = points_.empty() ? std::move(batch) : merged(points_, batch);
  }
  check_size(points_);
  return points_;
}

}  // namespace pdr
