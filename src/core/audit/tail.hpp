// How surprising it is to lie far out on one side of a distribution.
//
// The sample's own quantiles serve for as long as they can be trusted: they are taken where the
// share beyond halves, until a few rows are left or until the next one leaps, which shows that
// errors have taken over. From there on a generalised Pareto law continues them (Pickands 1975),
// with the shape that the last few steps show.
#pragma once

#include <functional>

#include "core/base/archive.hpp"
#include "core/tally/row_counts.hpp"

namespace pdr {

// log10, quickly, for scores and ratios. Only math::log10 is exact at the powers of ten.
double decades_in(double ratio);

struct Span {
  double low;
  double high;

  [[nodiscard]] bool holds(double x) const { return x >= low && x <= high; }
  void members(auto& archive) { archive(low, high); }
};

// The quantiles of a non-empty sample, with each repeated value spread over its rounding step.
class Quantiles {
 public:
  Quantiles(const Sample& sample, double step) : sample_(sample), rows_(sample), step_(step) {}
  double operator()(double share_below) const;

 private:
  Sample sample_;
  RowCounts rows_;
  double step_;
};

class Tail {
 public:
  struct Limits {
    double least_scale;  // the tail falls by a factor e over no shorter a distance
    double least_shape;  // near 0 for an exponential tail, and 1 for Cauchy's
    double most_shape;
    double least_step = 0;   // between two quantiles
    double least_share = 0;  // further out, the rows are taken to be mostly errors
  };

  Tail() = default;
  // beyond(p) is the position that a share p of the rows exceeds.
  Tail(const std::function<double(double)>& beyond, double rows, const Limits& limits);

  [[nodiscard]] double median() const { return knots_.front(); }
  // -log10 of twice the chance of lying further out, so that the median scores 0.
  [[nodiscard]] double score(double position) const;
  // The position that has this score, for scores up to 3.
  [[nodiscard]] double reach(double score) const;

  // Whether over a percent of the rows lie beyond a leap. They may be a second kind of row.
  [[nodiscard]] bool has_crowd_beyond() const { return company_ > 0 && knots_.size() <= 6; }

  void members(auto& archive) { archive(knots_, scale_, shape_, company_); }
  void check() const;

 private:
  Vector<double> knots_;  // knot k has 2^-(k + 1) of the rows beyond it
  double scale_ = 1;
  double shape_ = 0;
  // log10 of the rows beyond a leap. Where many lie in a place that should be empty, each is more
  // surely wrong than one alone would be, as in Benjamini and Hochberg's rule.
  double company_ = 0;
};

// Both sides of one distribution.
class Tails {
 public:
  Tails() = default;
  Tails(const Quantiles& quantiles, double rows, const Tail::Limits& limits)
      : low_([&](double p) { return -quantiles(p); }, rows, limits),
        high_([&](double p) { return quantiles(1 - p); }, rows, limits) {}

  [[nodiscard]] double score(double x) const {
    return x > high_.median() ? high_.score(x) : low_.score(-x);
  }
  [[nodiscard]] Span within(double score) const { return {-low_.reach(score), high_.reach(score)}; }
  [[nodiscard]] const Tail& side_of(double x) const { return x > high_.median() ? high_ : low_; }

  void members(auto& archive) { archive(low_, high_); }
  void check() const {
    low_.check();
    high_.check();
  }

 private:
  Tail low_;
  Tail high_;
};

}  // namespace pdr
