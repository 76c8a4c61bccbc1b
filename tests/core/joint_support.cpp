#include "core/joint_support.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pdr::test {

const std::vector<std::string>& pair_shapes() {
  static const std::vector<std::string> names = {"normal", "skewed",  "cauchy",   "far",
                                                 "curve",  "ties",    "inflated", "uniform",
                                                 "spike",  "clusters"};
  return names;
}

Pairs draw_pairs(const std::string& shape, std::size_t count, std::uint64_t seed) {
  const bool own = std::ranges::find(shapes(), shape) != shapes().end();
  const std::string source = own ? shape : shape == "skewed" ? "lognormal" : "normal";
  Pairs pairs{draw(source, count, 2 * seed), draw(source, count, 2 * seed + 1)};
  for (std::size_t i = 0; i < count; ++i) {
    double& x = pairs.x[i];
    double& y = pairs.y[i];
    if (shape == "normal") x += y;
    if (shape == "curve") x = y * y * y - y + 1e-3 * x;
    if (shape == "inflated" && x < y) x = 0;
    if (shape == "ties") {
      x = std::round(2 * x + y);
      y = std::round(10 * y) / 10;
    }
    if (shape == "far" && i < 24) {
      const double far = std::array{1e3, -1e6, 1e12, 1e15, -1e300, 1e308}[i / 4];
      (i % 4 < 2 ? x : y) = far + x / 10;
    }
  }
  return pairs;
}

Pairs draw_angles(std::size_t count, std::uint64_t seed) {
  Pairs pairs{draw("normal", count, 2 * seed), draw("normal", count, 2 * seed + 1)};
  for (std::size_t i = 0; i < count; ++i) {
    const double spread = i % 50 == 0 ? 100 : 15;
    pairs.x[i] = std::remainder((i % 3 == 0 ? -60 : 175) + spread * pairs.x[i], 360);
    pairs.y[i] = std::remainder((i % 3 == 0 ? -45 : 170) + spread * pairs.y[i], 360);
  }
  return pairs;
}

PointRows rows_of(const Pairs& pairs, const Options& options) {
  return {{pairs.x.begin(), pairs.x.end()}, {pairs.y.begin(), pairs.y.end()}, options};
}

std::unique_ptr<JointFit> fit_of(const Pairs& pairs, const Options& options) {
  return std::make_unique<JointFit>(points_of(pairs.x, pairs.y), options);
}

Direct::Direct(const Pairs& rows, const JointFit& fit)
    : rows(rows),
      hx(fit.x_axis().bandwidth()),
      hy(fit.y_axis().bandwidth()),
      period_x(fit.options().period.value_or(0)),
      period_y(fit.options().period_y.value_or(period_x)) {}

double Direct::kernel(double a, double b, double h, double period) {
  if (h == 0) return a == b ? 1 : 0;
  const int turns = period > 0 ? 1 + static_cast<int>(9 * h / period) : 0;
  const double distance = period > 0 ? std::remainder(a - b, period) : a - b;
  double sum = 0;
  for (int turn = -turns; turn <= turns; ++turn) {
    const double u = (distance + turn * period) / h;
    if (std::abs(u) < 12) sum += std::exp(-u * u / 2);
  }
  return sum;
}

double Direct::sum(Point2d at) const {
  double sum = 0;
  for (std::size_t j = 0; j < rows.size(); ++j) {
    const double across = kernel(at.x, rows.x[j], hx, period_x);
    if (across > 0) sum += across * kernel(at.y, rows.y[j], hy, period_y);
  }
  return sum;
}

double Direct::density(Point2d at) const {
  return sum(at) / (2 * std::numbers::pi * static_cast<double>(rows.size()) * hx * hy);
}

}  // namespace pdr::test
