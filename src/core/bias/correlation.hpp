#pragma once

#include <optional>

#include "core/base/bytes.hpp"
#include "core/bias/scores.hpp"

namespace pdr {

// The correlation of two columns whose rows come one at a time. It is taken within the sample and
// within the other rows, and pooled, so that two columns do not seem related merely because both
// differ between the sides.
class Correlation {
 public:
  // Skips a pair unless both numbers are finite.
  void add(double x, double y, bool in_sample);

  // Empty unless both columns vary within a side.
  [[nodiscard]] std::optional<double> of(Scores scores) const;

  void write(ByteWriter& writer) const;
  void merge(ByteReader& reader);

 private:
  Sides xs_;
  Sides ys_;
};

}  // namespace pdr
