// Where the ordinary values lie, and where another lies from them.
#pragma once

#include "core/fit/ranges.hpp"

namespace pdr {

enum class Side : std::uint8_t { none, low, between, high };

// The ranges are empty where there is nothing to compare with.
struct Usual {
  // Every finding carries the ranges, so they are kept short.
  static constexpr std::size_t kMostPieces = 8;

  Ranges mpr50;
  Ranges mpr95;
  Ranges bulk;  // mpr95 without the suspect values
  bool is_at_given = false;

  // Against mpr50.
  [[nodiscard]] Side side_of(double x) const;

  // 1 within the bulk, which is not empty. Outside it, the fold from its nearest edge; or, where a
  // fold has no meaning, 1 plus the gap in widths of the bulk.
  [[nodiscard]] double distance(double x, std::optional<double> period) const;
};

}  // namespace pdr
