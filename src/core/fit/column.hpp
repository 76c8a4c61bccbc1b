#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "core/fit/fit.hpp"
#include "core/fit/ranges.hpp"

namespace pdr {

// Values in, an answer for each row out: what a window function computes for one partition.
class Column {
 public:
  // A row holds null(), or a value that has been through entry(), which keeps NaNs apart from it.
  static double null() { return std::bit_cast<double>(kNullBits); }
  static double entry(double x) {
    return std::isnan(x) ? std::numeric_limits<double>::quiet_NaN() : x;
  }

  Column(Vector<double> rows, const Options& options);

  [[nodiscard]] double valid_rows() const { return fit_.sample().rows; }

  [[nodiscard]] bool is_null(std::size_t row) const {
    if (rows_.empty()) return places_[row] == kNull;
    return std::bit_cast<std::uint64_t>(rows_[row]) == kNullBits;
  }

  // The density and rank of a row that is not null.
  double density(std::size_t row);
  double rank(std::size_t row);

  // Whether a row that is not null is an outlier. Empty where the group is too small to say.
  std::optional<bool> flag(std::size_t row, double level) {
    if (!rows_.empty()) {
      for (const Unflagged& known : unflagged_) {
        if (known.level == level) return !known.ranges.contains(rows_[row]);
      }
    }
    return flag_at_new_level(row, level);
  }

 private:
  static constexpr std::uint64_t kNullBits = 0x7FF8'0000'4E55'4C4C;
  static constexpr Index kNull = UINT32_MAX;
  static constexpr Index kInvalid = UINT32_MAX - 1;

  // The values that are not flagged at one level. These few ranges give flags without sorting the
  // scores or finding each row's place, which ranks need.
  struct Unflagged {
    double level;
    Ranges ranges;
  };

  std::optional<bool> flag_at_new_level(std::size_t row, double level);
  Index place_of(std::size_t row);

  // Flags need only the rows and a few ranges. The first density or rank trades the rows for
  // their places among the distinct values.
  Vector<double> rows_;
  Vector<Index> places_;
  Tally tally_;
  Fit fit_;
  Vector<Unflagged> unflagged_;
};

}  // namespace pdr
