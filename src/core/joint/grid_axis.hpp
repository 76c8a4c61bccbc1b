#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "core/base/memory.hpp"
#include "core/density/circle.hpp"
#include "core/joint/chebyshev.hpp"

namespace pdr {

// One axis of a joint estimate: its bandwidth, and its division into cells at most two bandwidths
// wide. Cells are numbered in order, but empty stretches far from the bulk are skipped, so that a
// value of 1e300 has a small number and a precise place in its cell.
class GridAxis {
 public:
  using Cell = std::int64_t;

  struct Place {
    Cell cell;
    double offset;  // from -1 to 1
  };

  struct Settings {
    std::optional<double> bandwidth;
    double adjust;
    std::optional<Circle> circle;  // which holds every value
  };

  // The values may repeat, in any order. There is at least one.
  GridAxis(Doubles values, Doubles counts, double rows, const Settings& settings);

  // 0 where all values are equal and none was given.
  [[nodiscard]] double bandwidth() const { return bandwidth_; }

  // The bandwidth that the sums use. It is positive, and gives the same ranks.
  [[nodiscard]] double kernel_width() const { return h_; }

  [[nodiscard]] const std::optional<Circle>& circle() const { return circle_; }

  // Empty for a value beyond the reach of every fitted one.
  [[nodiscard]] std::optional<Place> locate(double value) const;

  // The same for a value between two fitted ones that are near each other, or for one of them.
  [[nodiscard]] Place place_of(double fitted) const {
    const double steps = cells_between(bulk_.anchor, fitted);
    if (turn_ == 0 && steps >= bulk_.low && steps <= bulk_.high) return bulk_.place_of(steps);
    return locate(fitted).value_or(Place{});
  }

  // For a cell within reach of a fitted value.
  [[nodiscard]] double value_at(Place place) const;

  // Cells are numbered from 0 up to this.
  [[nodiscard]] Cell cells() const {
    return turn_ > 0 ? turn_ : runs_.back().base + static_cast<Cell>(runs_.back().high) + 2;
  }

  // The number of cells round the circle, or 0 if they do not wrap.
  [[nodiscard]] Cell turn() const { return turn_; }
  [[nodiscard]] Cell wrapped(Cell cell) const {
    return turn_ == 0 ? cell : (cell % turn_ + turn_) % turn_;
  }

  // Whether a circle is used as a line, so that its cells are not in the order of its values.
  [[nodiscard]] bool is_cut_open() const { return circle_ && turn_ == 0; }

  // Half a cell, in bandwidths.
  [[nodiscard]] double radius() const { return radius_; }

  // The rows more than this many cells away add less than 1e-7 together.
  [[nodiscard]] int reach() const { return reach_; }

  // Turns the moments of the cell `offset` above another into their series on that other.
  [[nodiscard]] const chebyshev::Square& translation(int offset) const {
    return own_translations_.empty() ? standard_translation(offset)
                                     : own_translations_[offset + reach_];
  }

 private:
  // Values with no wide gap between them. `low` and `high` count cells from the anchor.
  struct Run {
    double anchor = 0;
    double low = 0;
    double high = 0;
    Cell base = 0;

    [[nodiscard]] Place place_of(double steps) const {
      const double whole = steps + 0x1.8p52 - 0x1.8p52;
      return {base + static_cast<Cell>(whole), 2 * (steps - whole)};
    }
  };

  [[nodiscard]] double cells_between(double from, double to) const {
    return (to * unit_ - from * unit_) / width_;
  }

  [[nodiscard]] double on_line(double value) const;
  void divide_line(Doubles values);
  static const chebyshev::Square& standard_translation(int offset);

  double bandwidth_;
  double h_;
  std::optional<Circle> circle_;
  double unit_ = 1;   // below 1 where differences of values could overflow
  double width_ = 0;  // of a cell, times unit_
  double radius_ = 1;
  int reach_;
  Cell turn_ = 0;
  Run bulk_;
  Vector<Run> runs_;  // ascending, with the bulk
  Vector<chebyshev::Square> own_translations_;
};

}  // namespace pdr
