#pragma once

#include <optional>

#include "core/base/bytes.hpp"

namespace pdr {

// Spearman's rank correlation of rows that come one at a time.
class Spearman {
 public:
  // Skips a pair unless both are finite.
  void add(double x, double y);

  // Empty unless both columns vary.
  [[nodiscard]] std::optional<double> correlation() const;

  void write(ByteWriter& writer) const;
  void merge(ByteReader& reader);

 private:
  Vector<double> xs_;
  Vector<double> ys_;
};

}  // namespace pdr
