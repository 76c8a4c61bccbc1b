// The target is cut into `size` slices of equal share. A random point in each slice takes the
// nearest candidate that is still free, and whose cluster is.
#include "core/bias/match.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <tuple>
#include <utility>

#include "core/base/error.hpp"
#include "core/bias/ranksum.hpp"
#include "core/tally/accumulator.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

// The standard fixes this engine's output, but not that of its distributions or of std::shuffle.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  std::uint64_t bits() { return engine_(); }
  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  std::size_t below(std::size_t count) { return engine_() % count; }

 private:
  std::mt19937_64 engine_;
};

// From any place, the nearest one in one direction that has not been closed.
class OpenPlaces {
 public:
  explicit OpenPlaces(std::size_t count) : next_(count) {
    for (std::size_t i = 0; i < count; poll_at(i++)) next_[i] = static_cast<Index>(i);
  }

  void close(std::size_t place, std::size_t towards) { next_[place] = static_cast<Index>(towards); }

  std::size_t from(std::size_t place) {
    while (next_[place] != place) place = next_[place] = next_[next_[place]];
    return place;
  }

 private:
  Vector<Index> next_;
};

// A point in each slice, on the target's axis, and in random order. Each row of the target is
// spread towards its neighbours, by at most a bandwidth, or a small target would give every seed
// the same points.
Vector<double> wanted_points(const Fit& target, std::size_t size, Random& random) {
  const Sample& sample = target.sample();
  const Doubles at = target.positions();
  const double reach = target.options().discrete ? 0 : target.bandwidth();
  const auto step = [&](std::size_t from, std::size_t to, double part) {
    return std::clamp(part * at[to] - part * at[from], -reach, reach);
  };
  Vector<double> points(size);
  std::size_t i = 0;
  double below = 0;
  for (std::size_t k = 0; k < size; poll_at(k++)) {
    const double row =
        (static_cast<double>(k) + random.uniform()) / static_cast<double>(size) * sample.rows;
    for (; i + 1 < at.size() && below + sample.counts[i] <= row; poll_at(i++)) {
      below += sample.counts[i];
    }
    const double before_first = below + 0.5 - row;
    const double after_last = row - (below + sample.counts[i] - 0.5);
    points[k] = at[i];
    if (before_first > 0 && i > 0) points[k] += step(i, i - 1, before_first);
    if (after_last > 0 && i + 1 < at.size()) points[k] += step(i, i + 1, after_last);
    std::swap(points[k], points[random.below(k + 1)]);
  }
  return points;
}

// Offers each point its nearest open candidates, among ascending values, until take(i) accepts one.
// A candidate closes once is_spent(i). There must be enough candidates for all the points.
template <class Take, class IsSpent>
void take_nearest(Doubles points, Doubles values, const Fit& target, Take take, IsSpent is_spent) {
  const std::size_t count = values.size();
  Vector<double> at(count);
  for (std::size_t i = 0; i < count; poll_at(i++)) at[i] = target.position_of(values[i]);

  // Value i is place i going up and place i + 1 going down, which leaves an end to stop at.
  OpenPlaces upward(count + 1);
  OpenPlaces downward(count + 1);
  for (std::size_t k = 0, step = 0; k < points.size(); poll_at(step++)) {
    const double point = points[k];
    const std::size_t place = count_below(at, point);
    const std::size_t up = upward.from(place);
    const std::size_t down = downward.from(place);
    const bool goes_up = down == 0 || (up < count && at[up] - point < point - at[down - 1]) ||
                         (up < count && at[up] - point == point - at[down - 1] && k % 2 == 0);
    const std::size_t i = goes_up ? up : down - 1;
    if (take(i)) ++k;
    if (!is_spent(i)) continue;
    upward.close(i, i + 1);
    downward.close(i + 1, i);
  }
}

// The points settle how many rows to draw of each value. Selection sampling then gives equal rows
// equal chances.
Vector<std::uint8_t> draw_rows(Doubles rows, const Sample& candidates, Doubles points,
                               const Fit& target, Random& random) {
  Vector<double> quotas(candidates.size(), 0.0);
  take_nearest(
      points, candidates.values, target, [&](std::size_t i) { return ++quotas[i] > 0; },
      [&](std::size_t i) { return quotas[i] == candidates.counts[i]; });
  Vector<double> values;
  Vector<double> needed;
  Vector<double> available;
  for (std::size_t i = 0; i < quotas.size(); poll_at(i++)) {
    if (quotas[i] == 0) continue;
    values.push_back(candidates.values[i]);
    needed.push_back(quotas[i]);
    available.push_back(candidates.counts[i]);
  }
  Vector<std::uint8_t> is_drawn(rows.size(), 0);
  for (std::size_t row = 0; row < rows.size(); poll_at(row++)) {
    const std::size_t i = count_below(values, rows[row]);
    if (i == values.size() || values[i] != rows[row]) continue;
    if (static_cast<double>(random.below(static_cast<std::size_t>(available[i]--))) < needed[i]) {
      is_drawn[row] = 1;
      --needed[i];
    }
  }
  return is_drawn;
}

void check_enough(std::int64_t size, double available, const char* things) {
  if (available >= static_cast<double>(size)) return;
  throw Error(Fault::bad_argument,
              "cannot draw " + std::to_string(size) + " rows from " + to_text(available) + things,
              "Ask for fewer rows, or filter less. NULL and invalid values are no candidates.");
}

// Each row is a candidate of its own. Equal values stand in the order of a seeded hash of their
// clusters' names, which gives the clusters equal chances in any order of the rows.
Vector<std::uint8_t> draw_clusters(Doubles rows, const Clusters& clusters, Doubles points,
                                   const Fit& target, Random& random) {
  const std::uint64_t seed = random.bits();
  Vector<std::tuple<double, std::uint64_t, std::uint64_t, Index>> candidates;
  Vector<std::uint8_t> is_free(clusters.names.size(), 0);
  double free = 0;
  for (Index row = 0; row < rows.size(); poll_at(row++)) {
    if (!target.is_valid(rows[row])) continue;
    const std::string_view name = clusters.names[clusters.of_row[row]];
    candidates.emplace_back(rows[row], XXH3_64bits_withSeed(name.data(), name.size(), seed),
                            random.bits(), row);
    free += std::exchange(is_free[clusters.of_row[row]], 1) == 0 ? 1 : 0;
  }
  check_enough(std::ssize(points), free, " clusters");
  std::size_t comparisons = 0;
  std::sort(candidates.begin(), candidates.end(), [&](const auto& a, const auto& b) {
    poll_at(comparisons++);
    return a < b;
  });
  Vector<double> values(candidates.size());
  for (std::size_t i = 0; i < values.size(); poll_at(i++))
    values[i] = std::get<double>(candidates[i]);

  Vector<std::uint8_t> is_drawn(rows.size(), 0);
  const auto take = [&](std::size_t i) {
    const Index row = std::get<Index>(candidates[i]);
    is_drawn[row] = std::exchange(is_free[clusters.of_row[row]], 0);
    return is_drawn[row] != 0;
  };
  take_nearest(points, values, target, take, [](std::size_t /*i*/) { return true; });
  return is_drawn;
}

}  // namespace

Match match(Doubles rows, const Fit& target, std::int64_t size, std::uint64_t seed,
            const Clusters* clusters) {
  if (size < 0) out_of_range("size", static_cast<double>(size), "0 or more");
  check_not_periodic(target);
  if (target.empty()) {
    throw Error(Fault::bad_argument, "the target model has no valid value",
                "Check the limits and the scale that it was fitted with.");
  }
  const Tally tally = tally_of_rows(rows);
  const Sample candidates =
      tally.sample().within(target.options().lowest_valid(), target.options().highest_valid());
  check_enough(size, candidates.rows, " candidates");
  Match match;
  if (size == 0) {
    match.is_drawn.assign(rows.size(), 0);
    return match;
  }

  Random random(seed);
  const Vector<double> points = wanted_points(target, size, random);
  match.is_drawn = clusters != nullptr ? draw_clusters(rows, *clusters, points, target, random)
                                       : draw_rows(rows, candidates, points, target, random);
  Vector<double> values;
  for (std::size_t row = 0; row < rows.size(); poll_at(row++)) {
    if (match.is_drawn[row] != 0) values.push_back(rows[row]);
  }
  const Tally drawn = tally_of_rows(values);
  match.uncovered = uncovered_by(candidates, target);
  match.distance = rank_sum(drawn.sample(), target.sample()).ks;
  constexpr double kKolmogorovMedian = 0.83;
  match.is_poor = match.distance > kKolmogorovMedian / std::sqrt(drawn.rows) + 1 / drawn.rows +
                                       1 / target.sample().rows;
  return match;
}

}  // namespace pdr
