#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "core/joint/grid_axis.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

// Points filed by cell. Only occupied cells exist. The cells with one number on y form a strip,
// and a strip's points keep the order in which they were given.
class Grid {
 public:
  struct Cell {
    GridAxis::Cell x;
    Index first;
    Index end;

    [[nodiscard]] std::size_t size() const { return end - first; }
  };

  struct Strip {
    GridAxis::Cell y;
    std::span<const Cell> cells;  // ascending
  };

  // The points are ascending by x. The axes must outlive the grid.
  Grid(const GridAxis& x, const GridAxis& y, const chebyshev::Cloud& points);

  [[nodiscard]] const GridAxis& x_axis() const { return x_; }
  [[nodiscard]] const GridAxis& y_axis() const { return y_; }
  [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
  [[nodiscard]] std::span<const Strip> strips() const { return strips_; }

  // The cells of strip y, which may lie a turn away or be empty.
  [[nodiscard]] std::span<const Cell> strip(GridAxis::Cell y) const;

  // Calls visit(cell, its offset from x) for the cells of a strip that are within `reach` of x.
  template <class Visit>
  void for_each_near(std::span<const Cell> strip, GridAxis::Cell x, int reach, Visit visit) const {
    for (GridAxis::Cell from = x - reach; from <= x + reach;) {
      const GridAxis::Cell shift = from - x_.wrapped(from);
      auto cell = std::ranges::lower_bound(strip, from - shift, {}, &Cell::x);
      for (; cell != strip.end() && cell->x + shift <= x + reach; ++cell) {
        visit(*cell, static_cast<int>(cell->x + shift - x));
      }
      if (x_.turn() == 0) break;
      from = shift + x_.turn();
    }
  }

  // Of the points of a cell or of a strip: their offsets in their cells with their counts, and
  // their places among the points as given.
  template <class Cells>
  [[nodiscard]] chebyshev::Cloud cloud(const Cells& cells) const {
    return {part(Doubles(x_offsets_), cells), part(Doubles(y_offsets_), cells),
            part(Doubles(counts_), cells)};
  }
  template <class Cells>
  [[nodiscard]] std::span<const Index> places(const Cells& cells) const {
    return part(std::span<const Index>(places_), cells);
  }

 private:
  template <class Span>
  static Span part(Span all, const Cell& cell) {
    return all.subspan(cell.first, cell.size());
  }
  template <class Span>
  static Span part(Span all, std::span<const Cell> cells) {
    return cells.empty() ? Span() : part(all, Cell{0, cells.front().first, cells.back().end});
  }

  const GridAxis& x_;
  const GridAxis& y_;
  Vector<double> x_offsets_;
  Vector<double> y_offsets_;
  Vector<double> counts_;
  Vector<Index> places_;
  Vector<Cell> cells_;
  Vector<Strip> strips_;
};

}  // namespace pdr
