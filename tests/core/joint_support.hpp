// Synthetic points, and the methods for two columns written as plainly as possible.
#pragma once

#include <string>
#include <vector>

#include "core/joint/fit.hpp"
#include "core/joint/rows.hpp"
#include "core/support.hpp"

namespace pdr::test {

struct Pairs {
  Values x;
  Values y;

  [[nodiscard]] std::size_t size() const { return x.size(); }
  [[nodiscard]] Point2d at(std::size_t i) const { return {x[i], y[i]}; }
  void add(Point2d p, std::size_t count = 1) {
    x.insert(x.end(), count, p.x);
    y.insert(y.end(), count, p.y);
  }
};

// Seeded: normal, skewed, cauchy, far, curve, ties, inflated, uniform, spike and clusters.
const std::vector<std::string>& pair_shapes();
Pairs draw_pairs(const std::string& shape, std::size_t count, std::uint64_t seed);

// Two clusters of angles, one of them across both seams of -180 to 180, and a few strays.
Pairs draw_angles(std::size_t count, std::uint64_t seed);

PointRows rows_of(const Pairs& pairs, const Options& options = {});
std::unique_ptr<JointFit> fit_of(const Pairs& pairs, const Options& options = {});

// The rows, with a fit's bandwidths and period.
struct Direct {
  Direct(const Pairs& rows, const JointFit& fit);

  [[nodiscard]] static double kernel(double a, double b, double h, double period);
  [[nodiscard]] double sum(Point2d at) const;
  [[nodiscard]] double density(Point2d at) const;

  const Pairs& rows;
  double hx;
  double hy;
  double period_x;  // or 0
  double period_y;
};

}  // namespace pdr::test
