#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/conditional/conditional.hpp"
#include "core/joint/fit.hpp"

namespace pdr {

// Points in, an answer for each row out: what a window function computes for one partition.
class PointRows {
 public:
  // As in a Column, a row's x is Column::null(), or has been through Column::entry().
  PointRows(Vector<double> xs, Vector<double> ys, const Options& options);

  [[nodiscard]] double valid_rows() const { return fit_ ? fit_->points().rows : 0; }
  [[nodiscard]] bool is_null(std::size_t row) const { return places_[row] == kNull; }

  // For rows that are not null.
  double density(std::size_t row);
  double rank(std::size_t row);
  Conditional::Rank rank_given(std::size_t row);

  // Empty where the group is too small to say.
  std::optional<bool> flag_given(std::size_t row, double level);
  std::optional<bool> flag(std::size_t row, double level) {
    if (level != flags_level_) return flag_at_new_level(row, level);
    return places_[row] == kInvalid || (flags_[places_[row] / 64] >> places_[row] % 64 & 1) != 0;
  }

  // After flag_given() was empty for this row: the weight near it, or near another such row.
  [[nodiscard]] double too_few_near(std::size_t row) const {
    return ranks_given_.empty() ? flags_given_.fewest_rows : ranks_given_[places_[row]].rows;
  }

 private:
  static constexpr Index kNull = UINT32_MAX;
  static constexpr Index kInvalid = UINT32_MAX - 1;

  std::optional<bool> flag_at_new_level(std::size_t row, double level);

  Vector<Index> places_;  // of each row among the fit's points
  std::unique_ptr<JointFit> fit_;
  double flags_level_ = -1;      // the first that was asked for
  Vector<std::uint64_t> flags_;  // a bit for each point
  double flags_given_level_ = -1;
  Conditional::Flags flags_given_;
  Vector<Conditional::Rank> ranks_given_;
};

}  // namespace pdr
