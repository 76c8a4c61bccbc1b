// What the correlations are made of: columns centred within each side of a comparison, and sums of
// their products that do not depend on the order of the rows.
#pragma once

#include <array>
#include <cstdint>

#include "core/base/memory.hpp"

namespace pdr {

// A column's finite values: those of the other rows, then those of the sample.
using Sides = std::array<Vector<double>, 2>;

enum class Scores : std::uint8_t { ranks, values };  // for Spearman's measure, and for Pearson's

// The column with a mean of 0 on each side, scaled to lie from -1 to 1. Ranks are taken within a
// side, as shares of its rows.
Sides centred(const Sides& column, Scores scores);

// A sum of up to 2^31 terms from -1 to 1, in fixed point.
class ExactSum {
 public:
  void add(double term);
  [[nodiscard]] double value() const;

 private:
  std::array<std::uint64_t, 2> words_{};  // an __int128 would need more than the host's alignment
};

// Throws once a correlation has more rows than a parallel worker could pass on in one value.
void check_room_for_another(const Sides& column);

}  // namespace pdr
