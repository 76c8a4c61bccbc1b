// Values that wrap round, such as angles.
#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

// One turn, from a seam.
struct Circle {
  double period;
  double seam;

  // The turn in which data were given: about 0 if any value is negative, or else from 0.
  static Circle of(double period, double lowest_value) {
    return {period, lowest_value < 0 ? -period / 2 : 0};
  }

  [[nodiscard]] bool holds(double x) const { return x >= seam && x - period < seam; }

  // The same angle within this turn.
  [[nodiscard]] double wrap(double x) const { return holds(x) ? x : wrap_outside(x); }

  // The values of a non-empty sample within this turn.
  [[nodiscard]] Tally angles_of(const Sample& sample) const;

  // A wider kernel, summed over all turns, is as flat as this one to twelve digits.
  [[nodiscard]] double widest_bandwidth() const { return 1.25 * period; }

 private:
  [[nodiscard]] double wrap_outside(double x) const;
};

// Angles of one turn, laid on a line by cutting the circle at their widest gap. Of equal gaps it
// takes the one that brings the quartiles closest, so that rotating the data changes nothing.
Tally unrolled(const Sample& angles, double period);

}  // namespace pdr
