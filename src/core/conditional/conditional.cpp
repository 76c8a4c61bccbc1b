#include "core/conditional/conditional.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math.hpp"

namespace pdr {
namespace {

using crossings::Side;

// Rows whose sum over the others is less than a tie's width are lone. Their joint scores order
// them.
constexpr double kTied = Strip::kTied;
const double kLoneScore = -math::log(-math::log(kTied));

// With next to no other weight, a share of it is rounding error.
constexpr double kFewestRows = 1.01;

// Weights are whole where rows share one `given`, and the rules on small groups need them so.
double snapped(double weight) {
  const double whole = weight + 0x1p52 - 0x1p52;
  return std::abs(weight - whole) <= kTied * (1 + whole) ? whole : weight;
}

Conditional::Rank rank_among(double below, double tied, double rows) {
  rows = snapped(rows);
  if (rows < kFewestRows) return {rows < 0.5 ? 1 : 0.5 / rows, rows};
  return {rank_from(snapped(below), std::max(1.0, snapped(tied)), rows), rows};
}

// `own` is weight below the density that belongs to the point itself.
Conditional::Rank rank_at(Strip& strip, const Strip::Slice& slice, double density, double own) {
  const Strip::Split parts =
      strip.any_order().split(slice, density * (1 - kTied), density * (1 + kTied));
  return rank_among(parts.on(Side::below) - own, parts.on(Side::within), slice.rows);
}

}  // namespace

// For each strip within reach of this one, what its rows weigh as a series in `given`.
Vector<chebyshev::Series> Conditional::weights_near(Axis::Cell y) {
  const Grid& grid = fit_.grid();
  const int reach = grid.y_axis().reach();
  Vector<chebyshev::Series> near(2 * reach + 1, chebyshev::Series{});
  for (int offset = -reach; offset <= reach; ++offset) {
    const auto cells = grid.strip(y + offset);
    if (cells.empty()) continue;
    auto known = moments_.find(grid.y_axis().wrapped(y + offset));
    if (known == moments_.end()) {
      known =
          moments_.emplace(grid.y_axis().wrapped(y + offset), fit_.sum().y_moments(cells)).first;
    }
    chebyshev::add_product(&known->second, 1, grid.y_axis().translation(offset),
                           &near[offset + reach]);
  }
  return near;
}

Strip& Conditional::strip_at(Axis::Cell y) {
  const auto known = strips_.find(y);
  if (known != strips_.end()) return known->second;
  Neighbours neighbours;
  return strips_.emplace(y, Strip(fit_, y, weights_near(y), neighbours)).first->second;
}

// Whether a fitted row is so light, and so alone with its x, that its own bin cannot matter.
bool Conditional::is_slight(std::size_t i, double count, double rows) const {
  const Doubles xs = fit_.x_positions();
  return count < 2e-4 * rows && (i == 0 || xs[i - 1] != xs[i]) &&
         (i + 1 == xs.size() || xs[i + 1] != xs[i]);
}

Conditional::Rank Conditional::rank_of_fitted(Strip& strip, const Strip::Slice& slice,
                                              std::size_t i, double count) {
  const auto bin =
      is_slight(i, count, slice.rows) ? std::nullopt : strip.bin_of(fit_.x_positions()[i]);
  if (fit_.scores()[i] < kLoneScore) {
    return rank_of_lone(strip, slice, fit_.points().ys[i], fit_.scores()[i]);
  }
  return rank_at(strip, slice, bin ? strip.density(slice, *bin) : fit_.sum_of(i), 0);
}

// It brings a kernel of its own, as a fitted point has. Rows with its value of x stand in for that
// kernel as far as their weight goes, and are never below it.
Conditional::Rank Conditional::rank_of_new(Strip& strip, const Strip::Slice& slice,
                                           Point2d position) {
  if (slice.rows < kFewestRows) return rank_among(0, 1, slice.rows);
  if (const auto bin = strip.bin_of(position.x)) {
    const double same = strip.weight_before(slice, *bin + 1) - strip.weight_before(slice, *bin);
    const double density = strip.density(slice, *bin);
    if (1 - same <= kTied * density) return rank_at(strip, slice, density, 0);
    return rank_at(strip, slice, density + 1 - same, same);
  }
  const double sum = fit_.sum_at(position);
  if (sum < kTied) return rank_of_lone(strip, slice, position.y, fit_.score_at(position));
  return rank_at(strip, slice, 1 + sum, 0);
}

Conditional::Rank Conditional::rank_of_lone(Strip& strip, const Strip::Slice& slice, double given,
                                            double score) {
  if (!lone_) {
    Vector<std::pair<double, double>> lone;
    for (std::size_t i = 0; i < fit_.scores().size(); ++i) {
      if (fit_.scores()[i] < kLoneScore) lone.emplace_back(fit_.points().ys[i], fit_.scores()[i]);
      poll_at(i);
    }
    std::size_t steps = 0;
    std::ranges::sort(lone, [&](const auto& a, const auto& b) { return poll_at(steps++), a < b; });
    lone_ = std::move(lone);
  }
  const auto under = [&](double limit) {
    return static_cast<double>(std::ranges::lower_bound(*lone_, std::pair(given, limit)) -
                               lone_->begin());
  };
  const auto weigh = [&] {
    return strip.any_order().split(slice, 1 - kTied, 1 - kTied).on(Side::below);
  };
  double below = 0;
  if (under(0) - under(-HUGE_VAL) < 2) {
    below = weigh();
  } else {
    const auto known = weight_below_lone_.find(given);
    below = known != weight_below_lone_.end()
                ? known->second
                : weight_below_lone_.emplace(given, weigh()).first->second;
  }
  const double less = under(score - tie_width(score));
  return rank_among(below + less - under(-HUGE_VAL), under(score + tie_width(score)) - less,
                    slice.rows);
}

Conditional::Rank Conditional::rank(Point2d p) {
  if (!fit_.is_valid(p)) return {0, 0};
  p = fit_.wrapped(p);
  const auto y = fit_.y_axis().locate(p.y);
  if (!y) return {1, 0};
  Strip& strip = strip_at(y->cell);
  if (const auto i = fit_.points().index_of(p)) {
    return rank_of_fitted(strip, strip.slice_at(y->offset), *i, fit_.points().counts[*i]);
  }
  return rank_of_new(strip, strip.slice_at(y->offset), {fit_.position_of(p.x), p.y});
}

// Calls visit(strip, part, rows), where rows(answer) calls answer(slice, point, its count) for each
// point of that part. It passes over a strip if settle(its cells, the weights near it) is true.
template <class Settle, class Visit>
void Conditional::for_each_part(Settle settle, Visit visit) {
  constexpr std::size_t kBurst = 16;  // rows are prepared together, so that their waits overlap
  Neighbours neighbours;
  std::array<Vector<Index>, Strip::kParts> parts;
  for (const Grid::Strip& filed : fit_.grid().strips()) {
    const Vector<chebyshev::Series> weights = weights_near(filed.y);
    if (settle(filed.cells, weights)) continue;
    Strip strip(fit_, filed.y, weights, neighbours);
    const auto places = fit_.grid().places(filed.cells);
    const chebyshev::Cloud cloud = fit_.grid().cloud(filed.cells);
    for (Index i = 0; i < places.size(); ++i) {
      parts[Strip::part_of(cloud.y[i])].push_back(i);
      poll_at(i);
    }
    for (std::size_t part = 0; part < parts.size(); parts[part++].clear()) {
      const std::span<const Index> members = parts[part];
      if (members.empty()) continue;
      visit(strip, part, [&](auto answer) {
        for (std::size_t first = 0; first < members.size(); first += kBurst) {
          poll();
          const auto burst = members.subspan(first, std::min(kBurst, members.size() - first));
          std::array<Strip::Slice, kBurst> slices;
          for (std::size_t k = 0; k < burst.size(); ++k) {
            __builtin_prefetch(&fit_.x_positions()[places[burst[k]]]);
            __builtin_prefetch(&fit_.scores()[places[burst[k]]]);
            slices[k] = strip.slice_at(cloud.y[burst[k]]);
          }
          for (std::size_t k = 0; k < burst.size(); ++k) {
            answer(slices[k], places[burst[k]], cloud.w[burst[k]]);
          }
        }
      });
    }
  }
}

Vector<Conditional::Rank> Conditional::ranks() {
  Vector<Rank> ranks(fit_.points().size());
  const auto never = [](auto /*cells*/, const auto& /*weights*/) { return false; };
  for_each_part(never, [&](Strip& strip, std::size_t /*part*/, auto rows) {
    rows([&](const Strip::Slice& slice, Index i, double count) {
      __builtin_prefetch(&ranks[i]);
      ranks[i] = rank_of_fitted(strip, slice, i, count);
    });
  });
  return ranks;
}

// Most rows are denser than some bins that already weigh more than the level, and need no rank.
Conditional::Flags Conditional::flags(double level) {
  Flags flags{Vector<Flag>(fit_.points().size(), Flag::no)};
  const auto has_too_few = [&](auto cells, std::span<const chebyshev::Series> weights) {
    double fewest = HUGE_VAL;
    for (const double offset : fit_.grid().cloud(cells).y) {
      poll();
      const chebyshev::Series basis = chebyshev::basis(offset);
      double rows = 0;
      for (const chebyshev::Series& weight : weights) rows += chebyshev::dot(weight, basis);
      if (can_judge(rows * (1 + 1e-6), level)) return false;
      fewest = std::min(fewest, snapped(rows));
    }
    flags.fewest_rows = std::min(flags.fewest_rows, fewest);
    for (const Index i : fit_.grid().places(cells)) flags.each[i] = Flag::too_few_rows;
    return true;
  };
  for_each_part(has_too_few, [&](Strip& strip, std::size_t part, auto rows) {
    const Strip::Floor floor = strip.any_order().floor_of(part, 1.1 * level + 0.002);
    rows([&](const Strip::Slice& slice, Index i, double count) {
      if ((1 + fit_.scores()[i]) * slice.scale > floor.ceiling * (1 + 1e-5) &&
          chebyshev::dot(floor.weight, slice.basis) > level * slice.rows &&
          2 * level * slice.rows > 1) {
        return;
      }
      const std::optional<bool> flag = rank_of_fitted(strip, slice, i, count).flag(level);
      if (!flag) flags.fewest_rows = std::min(flags.fewest_rows, snapped(slice.rows));
      flags.each[i] = !flag ? Flag::too_few_rows : *flag ? Flag::yes : Flag::no;
    });
  });
  return flags;
}

}  // namespace pdr
