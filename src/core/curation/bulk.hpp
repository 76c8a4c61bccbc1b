#pragma once

#include <optional>

#include "core/fit/ranges.hpp"

namespace pdr {

// Where the ordinary values lie, and how far from them any other is.
class Bulk {
 public:
  // The reach at which a value is far outside.
  static constexpr double kFar = 4;

  // The ranges are not empty. The column's sample shows whether zero is out of the ordinary.
  Bulk(Ranges ranges, const Sample& sample, const Options& options);

  // Other ranges of the same column, without another pass over it.
  Bulk(Ranges ranges, const Bulk& column);

  [[nodiscard]] double low() const { return ranges_.lows.front(); }
  [[nodiscard]] double high() const { return ranges_.highs.back(); }

  // 1 within the bulk. Outside it, the fold x / high or low / x from its nearest edge; or, where
  // a fold has no meaning, 1 plus the gap in widths of the bulk.
  [[nodiscard]] double distance(double x) const;

  // The fold from the bulk's nearest edge, or 1 where a fold has no meaning.
  [[nodiscard]] double fold(double x) const { return gap_to(x).fold; }

  // How surprising a value's distance is: the greater of the two measures, with the fold discounted
  // where the bulk itself spans many fold. 293 K is far from 100 +- 2 K, at less than threefold.
  [[nodiscard]] double reach(double x) const;

  // x * 100 or x / 100, if that lies in the bulk. In a bulk that spans tenfold or more this is
  // mostly chance, and so is offered only for a value that cannot be right.
  [[nodiscard]] std::optional<double> suggestion(double x, bool is_invalid) const;

 private:
  struct Gap {
    double fold;
    double widths;
  };

  void measure();
  [[nodiscard]] Gap gap_to(double x) const;
  [[nodiscard]] Gap gap_between(double x, double edge) const;
  [[nodiscard]] double half_gap_on_circle(double x) const;

  // What is true of the column, whatever the ranges.
  struct Traits {
    std::optional<double> period;
    bool is_log = false;
    bool runs_to_zero = false;
    double least_positive = 0;
    double rounding_step = 0;
  };

  Ranges ranges_;
  Traits traits_;
  double half_width_ = 0;  // halves, because a whole one can overflow
  bool folds_ = false;
  double fold_discount_ = 1;
};

}  // namespace pdr
