#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/fit/column.hpp"
#include "core/joint/fit.hpp"

namespace pdr {

// The rows of a partition with two columns, as places among whatever was fitted to them.
class RowPlaces {
 public:
  [[nodiscard]] bool is_null(std::size_t row) const { return places_[row] == kNull; }

 protected:
  using FitValid =
      std::function<void(Vector<double> xs, Vector<double> ys, std::span<Index> places)>;

  // As in a Column, a row's x is Column::null(), or has been through Column::entry(). Unless no
  // row is valid, this hands the valid ones to `fit`, which must fill in their places.
  void place(Vector<double> xs, Vector<double> ys, const Options& options, const FitValid& fit);

  [[nodiscard]] bool is_invalid(std::size_t row) const { return places_[row] == kInvalid; }
  // For a valid row. Rows are asked for in turn, so this fetches a later row's answer too.
  template <class Answers>
  [[nodiscard]] auto answer_of(std::size_t row, const Answers& answers) const {
    fetch_ahead(answers, places_, row);
    return answers[places_[row]];
  }

  Vector<Index> places_;

 private:
  static constexpr Index kNull = UINT32_MAX;
  static constexpr Index kInvalid = UINT32_MAX - 1;
};

// Points in, an answer for each row out: what a window function computes for one partition.
class PointRows : public RowPlaces {
 public:
  PointRows(Vector<double> xs, Vector<double> ys, const Options& options);

  [[nodiscard]] double valid_rows() const { return fit_ ? fit_->points().rows : 0; }

  // For rows that are not null.
  double density(std::size_t row);
  double rank(std::size_t row);
  // Empty where the group is too small to say.
  std::optional<bool> flag(std::size_t row, double level);

 private:
  std::unique_ptr<JointFit> fit_;
  // Flags at the first level that is asked for need only a threshold, and no sort of the scores.
  std::optional<double> first_level_;
  double threshold_ = 0;
};

}  // namespace pdr
