// The median of one column as a function of another, in pieces of constants, lines and parabolas.
//
// A piece's polynomial leaves as many rows above it as below in each of up to three groups, as
// Tukey's resistant line does. So neither a wild value nor a far position can pull it. Each piece
// takes the lowest degree at which the signs of its residuals look random at every scale (Davies
// and Kovac 2001), and is split if none does. So the curve is only as detailed as the rows demand.
#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "core/base/memory.hpp"
#include "core/base/saturated.hpp"
#include "core/tally/search.hpp"

namespace pdr {

class MedianCurve {
 public:
  static constexpr std::size_t kMostTerms = 3;
  using Terms = std::array<double, kMostTerms>;

  struct Settings {
    bool is_spread = false;        // the values are positive, and the curve must stay so
    std::optional<double> period;  // of the values
  };

  // The polynomial through `terms` points, each the median position and value of a group of rows.
  struct Piece {
    std::size_t terms = 1;
    Terms nodes{};
    Terms values{};
    Terms rows{};
    double least = -HUGE_VAL;  // the polynomial is cut off below this
    double first = 0;          // the positions that the rows cover, but for a few strays
    double last = 0;

    // How much each node's value counts at this position.
    [[nodiscard]] Terms weights(double position) const {
      if (terms == 1) return {1, 0, 0};
      const auto toward = [&](std::size_t from, std::size_t to) {
        return (position - nodes[from]) / (nodes[to] - nodes[from]);
      };
      if (terms == 2) return {toward(1, 0), toward(0, 1), 0};
      return {toward(1, 0) * toward(2, 0), toward(0, 1) * toward(2, 1),
              toward(0, 2) * toward(1, 2)};
    }

    [[nodiscard]] double at(double position) const {
      if (terms == 1) return values[0];
      const Terms w = weights(position);
      const double rise = w[1] * (values[1] - values[0]) + w[2] * (values[2] - values[0]);
      return std::max(least, saturated(values[0] + saturated(rise)));
    }
  };

  // The positions ascend, and there is at least one.
  MedianCurve(Doubles positions, Doubles values, const Settings& settings);

  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
  [[nodiscard]] std::size_t index_at(double position) const { return count_below(ends_, position); }
  [[nodiscard]] double at(double position) const {
    return pieces_[index_at(position)].at(position);
  }

  // How far a value lies above `expected`, which the piece gave. Rounding error counts as 0.
  [[nodiscard]] double residual(const Piece& piece, double value, double expected) const {
    double above = saturated(value - expected);
    if (settings_.period) above = std::remainder(above, *settings_.period);
    if (piece.terms == 1) return above;
    const double size = std::max({std::abs(value), std::abs(piece.values[0]),
                                  std::abs(piece.values[1]), std::abs(piece.values[2])});
    return std::abs(above) > 1e-14 * size ? above : 0;
  }

 private:
  class Builder;

  Settings settings_;
  Vector<Piece> pieces_;
  Vector<double> ends_;  // of each piece but the last, inclusive
};

// A position that parts two neighbours: the lower is at or below it, and the higher above.
double parting(double lower, double higher);

}  // namespace pdr
