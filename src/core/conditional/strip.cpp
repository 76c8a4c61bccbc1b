#include "core/conditional/strip.hpp"

#include <algorithm>
#include <cmath>

#include "core/tally/search.hpp"

namespace pdr {
namespace {

using chebyshev::kTerms;
using chebyshev::Series;

// A bin counts as wholly below or above a density, which puts a rank off by at most half its share
// of the weight at each crossing. Crossings come at most every few bandwidths, so the limit on
// share times width keeps their random total near 0.0003 however many there are.
constexpr double kMostShare = 1.0 / 1500;
constexpr double kMostShareTimesWidth = 3e-6;
constexpr double kMostWidth = 0.25;  // in bandwidths

// An outer strip is left out if it nowhere holds more of the weight than this.
constexpr double kNegligibleShare = 1e-4;

// Ranks divide by the weight of the other rows, but by no less than this.
constexpr double kLeastBudget = 0.01;

Series at_nodes(const Series& series) {
  static const chebyshev::Square bases = [] {
    chebyshev::Square square;
    for (std::size_t k = 0; k < kTerms; ++k) square[k] = chebyshev::basis(chebyshev::nodes()[k]);
    return square;
  }();
  Series values;
  for (std::size_t k = 0; k < kTerms; ++k) values[k] = chebyshev::dot(series, bases[k]);
  return values;
}

// Takes the values of x in order, and decides which start a new bin.
class Binning {
 public:
  explicit Binning(double h) : h_(h) {}

  bool join(double x, double share) {
    const double width = x - start_;
    const double joined = share_ + share;
    if (joined > kMostShare || width > kMostWidth * h_ ||
        joined * width > kMostShareTimesWidth * h_) {
      return false;
    }
    share_ = joined;
    moment_ += share * width;
    return true;
  }

  void start(double x, double share) {
    start_ = x;
    share_ = std::max(share, 1e-300);
    moment_ = 0;
  }

  // Of the open bin's weight.
  [[nodiscard]] double middle() const { return start_ + moment_ / share_; }

 private:
  double h_;
  double start_ = 0;
  double share_ = HUGE_VAL;
  double moment_ = 0;
};

}  // namespace

Strip::Strip(JointFit& fit, Axis::Cell y, std::span<const Series> series, Neighbours& near) {
  const int reach = fit.y_axis().reach();
  Vector<Series> weights(series.size());
  Series budget{};
  for (int offset = -reach; offset <= reach; ++offset) {
    weights[offset + reach] = at_nodes(series[offset + reach]);
    for (std::size_t k = 0; k < kTerms; ++k) budget[k] += weights[offset + reach][k];
  }
  for (double& rows : budget) rows = std::max(rows - 1, kLeastBudget);
  const auto negligible = [&](int offset) {
    return std::ranges::equal(weights[offset + reach], budget, [](double weight, double all) {
      return weight < kNegligibleShare * all;
    });
  };
  int below = -reach;
  int above = reach;
  while (below < 0 && negligible(below)) ++below;
  while (above > 0 && negligible(above)) --above;
  near.gather(fit.grid(), y, below, above);
  add_densities(fit, y, cut_into_bins(fit, near, budget));
  is_jagged_ = has_many_turns();
}

std::optional<std::size_t> Strip::bin_of(double x) const {
  const std::size_t i = count_below(single_values_, x);
  if (i < single_values_.size() && single_values_[i] == x) return single_bins_[i];
  return std::nullopt;
}

// With fewer turns the crossings are few already, and reordering would only cost time.
bool Strip::has_many_turns() const {
  constexpr std::size_t kMostTurns = 100;
  if (blocks_.size() <= kMostTurns) return false;
  const Slice middle = slice_at(0);
  std::size_t turns = 0;
  double previous = 0;
  bool rose = true;
  for (std::size_t bin = 0; bin < size() && turns <= kMostTurns; bin += crossings::kWidth) {
    const double now = density(middle, bin);
    const bool rises = now > std::exchange(previous, now);
    turns += rises != std::exchange(rose, rises) ? 1 : 0;
  }
  return turns > kMostTurns;
}

BinSeries& Strip::any_order() {
  if (!is_jagged_) return *this;
  if (!by_shape_) by_shape_ = std::make_unique<BinSeries>(by_shape());
  return *by_shape_;
}

// Returns where the middle of each bin's weight lies on the axis.
Vector<double> Strip::cut_into_bins(JointFit& fit, const Neighbours& near, const Series& budget) {
  constexpr std::size_t kChunk = 128;
  const Doubles xs = fit.x_positions();
  const Doubles all_counts = fit.points().counts;
  const bool repeats = fit.points().rows != static_cast<double>(all_counts.size());
  Binning binning(fit.x_axis().kernel_width());
  Vector<double> middles;
  weights_before_.reserve(std::min<std::size_t>(near.size(), 8192) + 1);  // first at the nodes

  std::array<Series, kChunk + 1> totals;
  std::array<double, kChunk + 1> x;
  std::array<double, kChunk> at;
  std::array<double, kChunk> counts;
  std::array<double, kChunk> shares;
  totals[0] = {};
  Series held{};
  const Series* before_value = &held;  // the rows with one value of x wait for the last of them
  std::size_t value_start = 0;
  double value_share = 0;
  const auto close_bin = [&](std::size_t end) {
    if (end == 0) return;
    Bin& bin = bins_.back();
    bin.last = near.place(end - 1);
    middles.push_back(std::min(binning.middle(), xs[bin.last]));
    const auto number = static_cast<Index>(bins_.size() - 1);
    if (xs[bin.first] == xs[bin.last]) {
      single_values_.push_back(xs[bin.first]);
      single_bins_.push_back(number);
    }
    if (end < near.size() &&
        xs[near.place(end)] - xs[bin.last] > kMostWidth * fit.x_axis().kernel_width()) {
      before_gaps_.push_back(number);
    }
  };
  for (std::size_t first = 0; first < near.size(); first += kChunk) {
    poll();
    const std::size_t size = std::min(kChunk, near.size() - first);
    for (std::size_t i = 0; i < size; ++i) {
      x[i] = xs[near.place(first + i)];
      at[i] = near.position(first + i);
      counts[i] = repeats ? all_counts[near.place(first + i)] : 1;
    }
    x[size] = first + size < near.size() ? xs[near.place(first + size)] : HUGE_VAL;
    chebyshev::accumulate_kernels({at.data(), size}, {counts.data(), size}, fit.y_axis().radius(),
                                  budget, totals.data(), shares.data());
    for (std::size_t i = 0; i < size; ++i) {
      value_share += shares[i];
      if (x[i + 1] == x[i]) continue;
      if (!binning.join(x[i], value_share)) {
        close_bin(value_start);
        binning.start(x[i], value_share);
        bins_.push_back({near.place(value_start), 0});
        weights_before_.push_back(*before_value);
      }
      value_start = first + i + 1;
      value_share = 0;
      before_value = &totals[i + 1];
    }
    held = *before_value;
    before_value = &held;
    totals[0] = totals[size];
  }
  close_bin(near.size());
  weights_before_.push_back(totals[0]);
  for (std::size_t first = 0; first < weights_before_.size(); first += kChunk) {
    poll();
    const std::size_t size = std::min(kChunk, weights_before_.size() - first);
    std::copy_n(&weights_before_[first], size, totals.begin());
    std::fill_n(&weights_before_[first], size, Series{});
    chebyshev::add_product(totals.data(), size, chebyshev::from_nodes(), &weights_before_[first]);
  }
  return middles;
}

void Strip::add_densities(JointFit& fit, Axis::Cell y, Doubles middles) {
  blocks_.resize((middles.size() + kTerms - 1) / kTerms);
  chebyshev::Square polynomial;
  Axis::Cell cell = INT64_MIN;
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    std::array<Axis::Cell, kTerms> cells;
    chebyshev::Square bases;
    chebyshev::Square series{};
    for (std::size_t i = 0; i < kTerms; ++i) {
      const double middle = middles[std::min(block * kTerms + i, middles.size() - 1)];
      const Axis::Place place = fit.x_axis().place_of(middle);
      cells[i] = place.cell;
      bases[i] = chebyshev::basis(place.offset);
    }
    for (std::size_t first = 0, end = 0; first < kTerms; first = end) {
      while (end < kTerms && cells[end] == cells[first]) ++end;
      if (cell != cells[first]) polynomial = fit.sum().polynomial(cell = cells[first], y);
      chebyshev::add_product(&bases[first], end - first, polynomial, &series[first]);
    }
    for (std::size_t i = 0; i < kTerms; ++i) {
      for (std::size_t k = 0; k < kTerms; ++k) blocks_[block][k][i] = series[i][k];
    }
  }
}

}  // namespace pdr
