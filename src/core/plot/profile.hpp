// A fit cut into a fixed number of slices along an axis, which is why no plot grows with its model.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/density/circle.hpp"
#include "core/fit/fit.hpp"
#include "core/plot/axis.hpp"

namespace pdr::plot {

// The stretch that holds the bulk of these positions, with `margin` to spare at its ends.
Extent extent_of(const Sample& positions, double margin);

// One whole turn.
Extent extent_of(const Circle& circle);

// Of a fit that is not empty, with room for its kernels.
Extent extent_of(const Fit& fit);

// With no bandwidth, a fit has shares of its rows in place of a density.
inline bool has_bars(const Fit& fit) { return fit.bandwidth() == 0; }

enum class Zone : std::uint8_t { flagged_at_1, flagged_at_5, ordinary };

// Numbers of rows. Those flagged at 1% are among those flagged at 5%.
struct Flagged {
  double at_5 = 0;
  double at_1 = 0;
};

// Tells the zone of a fitted row from its score. A level that needs more rows flags none.
class Zones {
 public:
  Zones(const Ranking& ranking, double rows);

  [[nodiscard]] Zone of(double score) const {
    if (score < at_1_) return Zone::flagged_at_1;
    return score < at_5_ ? Zone::flagged_at_5 : Zone::ordinary;
  }

  [[nodiscard]] Flagged count(Doubles scores, Doubles counts) const;

 private:
  double at_1_;
  double at_5_;
};

struct Slice {
  double height = 0;  // no peak is missed, however narrow
  Zone zone = Zone::ordinary;
  std::optional<Zone> worst_row;
};

struct Profile {
  Profile(Fit& fit, const Axis& axis, int count);

  // The place of the middle of slice i, or with i + 0.5 of its end.
  [[nodiscard]] double place(double i) const {
    return (i + 0.5) / static_cast<double>(slices.size());
  }

  std::vector<Slice> slices;
  Span to_scale;  // the places between the strips
  bool bars;
  double peak = 0;
  Flagged flagged;
};

}  // namespace pdr::plot
