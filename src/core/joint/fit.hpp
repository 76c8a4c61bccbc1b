#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "core/fit/ranking.hpp"
#include "core/joint/isolation.hpp"
#include "core/joint/points.hpp"
#include "core/joint/sum.hpp"

namespace pdr {

// The one path behind the windows and models of two columns:
// points -> bandwidths -> sums -> scores -> ranks. Scores are those of Gaussian, for one column.
//
// The points flagged at a level are those whose score is below ranking().flag_threshold(level).
class JointFit : public OnHost {
 public:
  // The points are valid, and there is at least one. With a period they are brought into one
  // turn, and `places`, which index them, are kept in step.
  JointFit(Points points, const Options& options, std::span<Index> places = {});
  JointFit(const JointFit&) = delete;
  JointFit& operator=(const JointFit&) = delete;

  // The valid points, in the data's units.
  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool is_valid(Point2d p) const { return valid_.contains(p); }

  // The scores and densities of the fitted points.
  [[nodiscard]] Doubles scores() const { return scores_; }
  [[nodiscard]] double density_of(std::size_t i) const { return density_from(sum_of(i)); }
  Ranking& ranking() { return ranking_; }

  // The density and rank of any point, fitted or new. An invalid point gets 0.
  double density(Point2d p);
  double rank(Point2d p);
  bool flag(Point2d p, double level);  // for a level that can be judged

  // The axes of the estimate, on which x may be a logarithm. They give the bandwidths.
  [[nodiscard]] const GridAxis& x_axis() const { return x_; }
  [[nodiscard]] const GridAxis& y_axis() const { return y_; }

  // What regions and conditional ranks are built on.
  [[nodiscard]] Point2d wrapped(Point2d valid) const;
  [[nodiscard]] Doubles x_positions() const { return logs_.empty() ? points_.xs : logs_; }
  [[nodiscard]] double position_of(double x) const;
  [[nodiscard]] double value_at(double position) const;
  [[nodiscard]] const Grid& grid() const { return grid_; }
  JointSum& sum() { return sum_; }
  [[nodiscard]] double sum_of(std::size_t i) const;  // with the row's own kernel
  double sum_at(Point2d position);
  double score_at(Point2d position);  // of a point that is not in the fit

 private:
  // The kernel sums below which every point is flagged at a level, and above which none is.
  struct Cutoff {
    double level;
    double flagged_under;
    double unflagged_over;
  };

  [[nodiscard]] chebyshev::Cloud cloud() const {
    return {x_positions(), points_.ys, points_.counts};
  }
  [[nodiscard]] double density_from(double sum) const;
  [[nodiscard]] Point2d position_of_point(Index i) const {
    return {x_positions()[i], points_.ys[i]};
  }
  const Isolation& isolation();
  void score_sparse_points();
  void score_as_copies(std::span<const Index> group);

  Options options_;
  ValidPoints valid_;
  std::optional<Circle> x_circle_;
  std::optional<Circle> y_circle_;
  Points points_;
  Vector<double> logs_;
  GridAxis x_;
  GridAxis y_;
  Grid grid_;
  JointSum sum_;
  std::optional<Isolation> isolation_;
  Vector<double> scores_;
  Vector<Index> sparse_;        // the points whose sum over the other rows is below kMostFew
  Vector<double> sparse_sums_;  // those sums, which their scores do not keep
  Ranking ranking_;

  Vector<Cutoff> cutoffs_;
};

}  // namespace pdr
