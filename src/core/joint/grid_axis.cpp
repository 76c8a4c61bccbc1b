#include "core/joint/grid_axis.hpp"

#include <algorithm>
#include <limits>

#include "core/base/math.hpp"
#include "core/joint/spread.hpp"
#include "core/tally/sort.hpp"

namespace pdr {
namespace {

using chebyshev::kTerms;
using chebyshev::Square;
using Limits = std::numeric_limits<double>;

constexpr int kMostStandardReach = 5;
constexpr double kMargin = 7;         // cells beyond a run's values that still belong to it
constexpr double kBulkRadius = 4096;  // in cells
// On a circle of more cells than this, a place counted from the seam would have too few digits.
constexpr double kMostCellsRound = 0x1p26;

Square translation_for(double radius, int offset) {
  const chebyshev::Series& nodes = chebyshev::nodes();
  Square kernel;
  for (std::size_t source = 0; source < kTerms; ++source) {
    for (std::size_t target = 0; target < kTerms; ++target) {
      const double u = radius * (nodes[source] + 2 * offset - nodes[target]);
      kernel[source][target] = math::exp(-u * u / 2);
    }
  }
  // Not add_product(), so that the table is the same whichever SIMD target first asks for it.
  for (int side = 0; side < 2; ++side) {
    Square turned{};
    for (std::size_t i = 0; i < kTerms; ++i) {
      for (std::size_t k = 0; k < kTerms; ++k) {
        for (std::size_t j = 0; j < kTerms; ++j) {
          turned[i][j] += kernel[k][i] * chebyshev::from_nodes()[k][j];
        }
      }
    }
    kernel = turned;
  }
  return kernel;
}

}  // namespace

GridAxis::GridAxis(Doubles values, Doubles counts, double rows, const Settings& settings)
    : circle_(settings.circle) {
  const Spread spread = spread_of(values, counts, rows, circle_);
  const double chosen = settings.bandwidth.value_or(spread.bandwidth);
  h_ = std::clamp(chosen * settings.adjust, Limits::denorm_min(), Limits::max());
  bandwidth_ = chosen == 0 ? 0 : h_;
  if (circle_) h_ = std::min(h_, circle_->widest_bandwidth());
  if (h_ > 1) unit_ = 0.25;
  width_ = 2 * unit_ * h_;

  const bool wraps = circle_ && circle_->period / h_ <= 2 * kMostCellsRound;
  if (wraps) {
    turn_ = static_cast<Cell>(std::ceil(circle_->period / h_ / 2));
    radius_ = circle_->period / h_ / 2 / static_cast<double>(turn_);
  }
  reach_ = static_cast<int>(
      std::ceil(std::max(8.0, std::sqrt(2 * (math::log(rows) + 16))) / (2 * radius_)));
  if (wraps) {
    for (int offset = -reach_; offset <= reach_; ++offset) {
      own_translations_.push_back(translation_for(radius_, offset));
    }
  } else if (circle_) {
    // The kernel is so narrow that the circle can be cut opposite the bulk, and used as a line.
    Vector<double> line(values.size());
    bulk_.anchor = spread.typical;
    for (std::size_t i = 0; i < values.size(); ++i) {
      line[i] = on_line(values[i]);
      poll_at(i);
    }
    divide_line(line);
  } else {
    bulk_.anchor = spread.typical;
    divide_line(values);
  }
}

double GridAxis::on_line(double value) const {
  if (!circle_) return value;
  const double turns = (value / 2 - bulk_.anchor / 2) / circle_->period * 2;
  return std::abs(turns) <= 0.5 ? value : value - std::copysign(circle_->period, turns);
}

void GridAxis::divide_line(Doubles values) {
  Vector<double> far;
  const double radius = std::min(2 * kBulkRadius * h_, Limits::max());
  double least = bulk_.anchor;
  double most = bulk_.anchor;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::abs(values[i] - bulk_.anchor) > radius) {
      far.push_back(values[i]);
    } else {
      least = std::min(least, values[i]);
      most = std::max(most, values[i]);
    }
    poll_at(i);
  }
  double low = cells_between(bulk_.anchor, least);
  double high = cells_between(bulk_.anchor, most);
  sort_values(far);

  // The bulk takes in whatever is chained to it.
  constexpr double kWidestGap = 2 * kMargin + 1;
  auto below = std::ranges::lower_bound(far, bulk_.anchor);
  auto above = below;
  while (below != far.begin() && cells_between(bulk_.anchor, below[-1]) >= low - kWidestGap) {
    low = cells_between(bulk_.anchor, *--below);
  }
  while (above != far.end() && cells_between(bulk_.anchor, *above) <= high + kWidestGap) {
    high = cells_between(bulk_.anchor, *above++);
  }

  Cell next = 0;
  const auto add_run = [&](double anchor, double first, double last) {
    next += static_cast<Cell>(kMargin - first) + 2;
    runs_.push_back({anchor, first - kMargin, last + kMargin, next});
    next += static_cast<Cell>(last + kMargin) + 2;
    poll_at(runs_.size());
  };
  const auto add_runs = [&](auto from, auto end) {
    while (from != end) {
      const double anchor = *from;
      for (++from; from != end && cells_between(from[-1], *from) <= kWidestGap;) ++from;
      add_run(anchor, 0, cells_between(anchor, from[-1]));
    }
  };
  add_runs(far.begin(), below);
  add_run(bulk_.anchor, low, high);
  bulk_ = runs_.back();
  add_runs(above, far.end());
}

std::optional<GridAxis::Place> GridAxis::locate(double value) const {
  if (circle_ && turn_ > 0) {
    const double steps = (value - circle_->seam) / circle_->period * static_cast<double>(turn_);
    const Cell cell = std::min(static_cast<Cell>(steps), turn_ - 1);
    return Place{cell, 2 * (steps - static_cast<double>(cell)) - 1};
  }
  value = on_line(value);
  const auto after = std::ranges::upper_bound(runs_, value, {}, &Run::anchor);
  for (auto run = after - (after != runs_.begin() ? 1 : 0); run <= after && run != runs_.end();
       ++run) {
    const double steps = cells_between(run->anchor, value);
    if (steps >= run->low && steps <= run->high) return run->place_of(steps);
  }
  return std::nullopt;
}

double GridAxis::value_at(Place place) const {
  if (circle_ && turn_ > 0) {
    const double steps = static_cast<double>(place.cell) + (place.offset + 1) / 2;
    return circle_->seam + steps / static_cast<double>(turn_) * circle_->period;
  }
  const Run& run = *std::partition_point(runs_.begin(), runs_.end() - 1, [&](const Run& each) {
    return static_cast<double>(place.cell - each.base) > each.high + 1;
  });
  const double steps = static_cast<double>(place.cell - run.base) + place.offset / 2;
  const double value = bandwidth_ == 0 ? run.anchor : (run.anchor * unit_ + steps * width_) / unit_;
  return circle_ ? circle_->wrap(value) : std::clamp(value, Limits::lowest(), Limits::max());
}

const Square& GridAxis::standard_translation(int offset) {
  static const auto table = [] {
    std::array<Square, 2 * kMostStandardReach + 1> squares;
    for (int d = -kMostStandardReach; d <= kMostStandardReach; ++d) {
      squares[d + kMostStandardReach] = translation_for(1, d);
    }
    return squares;
  }();
  return table[offset + kMostStandardReach];
}

}  // namespace pdr
