#pragma once

#include <cmath>

#include "core/fit/ranges.hpp"

namespace pdr {

// The values that lie beyond a wide and nearly empty stretch of either tail. One mistake made
// often, such as a fraction given for a percentage, is dense enough to escape a flag. Remoteness
// does not depend on a level or a bandwidth.
class Remote {
 public:
  Remote() = default;
  Remote(const Sample& sample, const Options& options);

  [[nodiscard]] bool contains(double x) const { return x <= below_ || x >= above_; }

  // The rows of the remote cluster that x lies in, or 0.
  [[nodiscard]] double cluster_rows(double x) const;

  // The parts of these ranges that are not remote.
  [[nodiscard]] Ranges clip(const Ranges& ranges, Doubles values) const;

 private:
  double below_ = -HUGE_VAL;
  double above_ = HUGE_VAL;
  Ranges clusters_;
  Vector<double> cluster_rows_;
};

}  // namespace pdr
