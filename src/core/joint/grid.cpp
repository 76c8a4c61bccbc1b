#include "core/joint/grid.hpp"

#include <numeric>
#include <utility>

namespace pdr {
namespace {

Vector<Index> inverse_of(std::span<const Index> order) {
  Vector<Index> inverse(order.size());
  for (Index i = 0; i < order.size(); ++i) {
    inverse[order[i]] = i;
    poll_at(i);
  }
  return inverse;
}

// Where each value goes, if they are put in the order of their cells and otherwise left as they
// are.
Vector<Index> slots_by_cell(const GridAxis& axis, Doubles values) {
  const auto cells = static_cast<std::size_t>(axis.cells());
  if (cells > 2 * values.size() + 64 || !std::in_range<Index>(cells)) {
    Vector<double> numbers(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      numbers[i] = static_cast<double>(axis.place_of(values[i]).cell);
      poll_at(i);
    }
    return inverse_of(ascending_order(numbers));
  }
  Vector<Index> slots(values.size());
  Vector<Index> next(cells + 1, 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    slots[i] = static_cast<Index>(axis.place_of(values[i]).cell);
    ++next[slots[i] + 1];
    poll_at(i);
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t i = 0; i < values.size(); ++i) {
    slots[i] = next[slots[i]]++;
    poll_at(i);
  }
  return slots;
}

// The same where x is a circle that was cut open: the points are taken from the cut onward.
Vector<Index> slots_from_cut(const GridAxis& x, const GridAxis& y, const chebyshev::Cloud& points) {
  const auto cut = std::ranges::is_sorted_until(points.x, {},
                                                [&](double value) {
                                                  poll();
                                                  const GridAxis::Place place = x.place_of(value);
                                                  return std::pair(place.cell, place.offset);
                                                }) -
                   points.x.begin();
  Vector<double> ys(points.y.size());
  std::ranges::rotate_copy(points.y, points.y.begin() + cut, ys.begin());
  Vector<Index> slots = slots_by_cell(y, ys);
  std::rotate(slots.begin(), slots.end() - cut, slots.end());
  return slots;
}

}  // namespace

Grid::Grid(const GridAxis& x, const GridAxis& y, const chebyshev::Cloud& points)
    : x_(x),
      y_(y),
      x_offsets_(points.x.size()),
      y_offsets_(points.x.size()),
      counts_(points.x.size()),
      places_(points.x.size()) {
  const Vector<Index> slots =
      x.is_cut_open() ? slots_from_cut(x, y, points) : slots_by_cell(y, points.y);
  for (Index i = 0; i < slots.size(); ++i) {
    x_offsets_[slots[i]] = points.x[i];
    y_offsets_[slots[i]] = points.y[i];
    counts_[slots[i]] = points.w[i];
    places_[slots[i]] = i;
    poll_at(i);
  }
  Vector<std::size_t> starts;
  GridAxis::Cell last_x = -1;
  GridAxis::Cell last_y = -1;
  for (Index i = 0; i < places_.size(); ++i) {
    const GridAxis::Place on_x = x.place_of(x_offsets_[i]);
    const GridAxis::Place on_y = y.place_of(y_offsets_[i]);
    x_offsets_[i] = on_x.offset;
    y_offsets_[i] = on_y.offset;
    poll_at(i);
    if (on_x.cell == last_x && on_y.cell == last_y) continue;
    if (on_y.cell != last_y) {
      strips_.push_back({on_y.cell, {}});
      starts.push_back(cells_.size());
    }
    if (i > 0) cells_.back().end = i;
    cells_.push_back({on_x.cell, i, static_cast<Index>(places_.size())});
    last_x = on_x.cell;
    last_y = on_y.cell;
  }
  starts.push_back(cells_.size());
  for (std::size_t s = 0; s < strips_.size(); ++s) {
    strips_[s].cells = cells().subspan(starts[s], starts[s + 1] - starts[s]);
  }
}

std::span<const Grid::Cell> Grid::strip(GridAxis::Cell y) const {
  y = y_.wrapped(y);
  const auto found = std::ranges::lower_bound(strips_, y, {}, &Strip::y);
  return found != strips_.end() && found->y == y ? found->cells : std::span<const Cell>();
}

}  // namespace pdr
