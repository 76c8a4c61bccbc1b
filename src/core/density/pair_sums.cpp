#include "core/density/pair_sums.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math.hpp"
#include "core/density/estimator.hpp"
#include "core/gauss/pair_kernels.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

constexpr std::size_t kFewestToCondense = 48;
// In bandwidths. A selector's error grows as the fourth power of this, and here is under 1e-4.
constexpr double kWidestCell = 1.0 / 3;

}  // namespace

Derivatives derivatives_from(const std::array<double, 4>& powers) {
  const auto [u0, u2, u4, u6] = powers;
  return {kKernelPeak * u0, kKernelPeak * (u2 - u0), kKernelPeak * (u4 - 6 * u2 + 3 * u0),
          kKernelPeak * (u6 - 15 * u4 + 45 * u2 - 15 * u0)};
}

PairSums::PairSums(const Sample& sample)
    : sample_(sample), reach_(std::sqrt(2 * (math::log(sample.rows) + 26))) {}

PairSums::Sums PairSums::at(double h) {
  const Sample nodes = condensed_for(h);
  const auto [narrow, wide] =
      gauss::pair_powers(nodes.values, nodes.counts, h, std::numbers::sqrt2 * reach_);
  return {derivatives_from(narrow),
          derivatives_from({wide[0], wide[1] / 2, wide[2] / 4, wide[3] / 8})};
}

double PairSums::mean_square_at(double h) {
  const Sample nodes = condensed_for(h);
  return gauss::sum_of_mean_squares(nodes.values, nodes.counts, h, reach_) / sample_.rows;
}

// Cells start at values, not on a grid, so they move with the data's unit and origin.
Sample PairSums::condensed_for(double h) {
  if (sample_.size() < kFewestToCondense) return sample_;
  const double widest = kWidestCell * h;
  if (nodes_.values.empty() || cell_ > widest || cell_ < widest / 4) {
    // An irrational part, or rounding would decide on which side of a cell's end a value falls.
    cell_ = widest * std::numbers::inv_sqrtpi;
    nodes_.values.clear();
    nodes_.counts.clear();
    const Doubles x = sample_.values;
    for (std::size_t first = 0, end = 0; first < x.size(); first = end) {
      const auto in_cell = [&](double value) { return value - x[first] <= cell_; };
      ++end;
      if (end < x.size() && in_cell(x[end])) end += count_leading(x.subspan(end), in_cell);
      add_cell(first, end);
    }
  }
  return nodes_.sample();
}

// Two-point Gaussian quadrature: the two weighted values that have the cell's first four moments.
void PairSums::add_cell(std::size_t first, std::size_t end) {
  const Doubles x = sample_.values;
  const Doubles w = sample_.counts;
  const auto add = [&](double value, double rows) {
    poll_at(nodes_.values.size());
    nodes_.values.push_back(std::clamp(value, x[first], x[end - 1]));
    nodes_.counts.push_back(rows);
  };
  if (end - first <= 2) {
    for (std::size_t i = first; i < end; ++i) add(x[i], w[i]);
    return;
  }

  const double width = std::max(x[end - 1] - x[first], 1e-300);
  const double inverse = 1 / width;
  double rows = 0;
  double mean = 0;
  double square = 0;
  double cube = 0;
  for (std::size_t i = first; i < end; ++i) {
    const double s = (x[i] - x[first]) * inverse;
    rows += w[i];
    mean += w[i] * s;
    square += w[i] * s * s;
    cube += w[i] * s * s * s;
    poll_at(i);
  }
  mean /= rows;
  const double variance = square / rows - mean * mean;
  if (variance < 1e-14) return add(x[first] + mean * width, rows);
  const double lean = (cube / rows - mean * (3 * variance + mean * mean)) / (2 * variance);
  const double half = std::sqrt(lean * lean + variance);
  add(x[first] + (mean + lean - half) * width, rows * (half + lean) / (2 * half));
  add(x[first] + (mean + lean + half) * width, rows * (half - lean) / (2 * half));
}

}  // namespace pdr
