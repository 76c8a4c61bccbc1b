#pragma once

#include <optional>

#include "core/base/bytes.hpp"
#include "core/fit/fit.hpp"
#include "core/fit/ranges.hpp"

namespace pdr {

// Flags values at one level just as their ranks would, from a few ranges and without the fit.
class Cutoffs {
 public:
  Cutoffs(Fit& fit, double level);
  explicit Cutoffs(ByteReader& reader);
  void write(ByteWriter& writer) const;

  [[nodiscard]] double level() const { return level_; }
  [[nodiscard]] double valid_rows() const { return rows_; }
  [[nodiscard]] bool can_judge() const { return pdr::can_judge(rows_, level_); }
  [[nodiscard]] const Ranges& surely_unflagged() const { return unflagged_; }

  // The flag of x. It is empty for a new value too near a boundary, and for every valid value if
  // the fit is too small to judge.
  [[nodiscard]] std::optional<bool> sure_flag(double x) const {
    if (unflagged_.contains(x)) return false;
    if (!(x >= lowest_ && x <= highest_) || flagged_.contains(x)) return true;
    return std::nullopt;
  }

  // The flag of a value that sure_flag() leaves open. The fit is the same one, and can judge.
  bool flag(Fit& fit, double x) const { return fit.rank(x) <= level_; }

 private:
  double level_;
  double rows_;
  double lowest_;  // the limits of valid values
  double highest_;
  Ranges unflagged_;
  Ranges flagged_;
};

}  // namespace pdr
