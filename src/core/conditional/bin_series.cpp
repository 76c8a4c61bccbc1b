#include "core/conditional/bin_series.hpp"

#include <algorithm>
#include <bit>

#include "core/tally/sort.hpp"

namespace pdr {

using chebyshev::kTerms;
using chebyshev::Series;
using crossings::kWidth;

namespace {

// A bin's densities at a few values of `given`.
struct Shape {
  std::array<float, 4> densities;
  Index bin;
};

// Into a k-d tree whose nodes end where those of the tree of bounds do.
void arrange(std::span<Shape> shapes) {
  if (shapes.size() <= kWidth) return;
  poll();
  auto low = shapes[0].densities;
  auto high = low;
  for (const Shape& shape : shapes) {
    for (std::size_t k = 0; k < low.size(); ++k) {
      low[k] = std::min(low[k], shape.densities[k]);
      high[k] = std::max(high[k], shape.densities[k]);
    }
  }
  std::size_t widest = 0;
  for (std::size_t k = 1; k < low.size(); ++k) {
    if (high[k] - low[k] > high[widest] - low[widest]) widest = k;
  }
  const std::size_t half = std::bit_floor(shapes.size() - 1);
  std::ranges::nth_element(shapes, shapes.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [=](const Shape& shape) { return shape.densities[widest]; });
  arrange(shapes.first(half));
  arrange(shapes.subspan(half));
}

}  // namespace

std::size_t BinSeries::part_of(double offset) {
  return static_cast<std::size_t>(std::clamp((offset + 1) / 2 * kParts, 0.0, kParts - 1.0));
}

BinSeries::Slice BinSeries::slice_at(double offset) const {
  Slice slice{chebyshev::basis(offset), 0, 0, offset};
  slice.rows = std::max(0.0, weight_before(slice, size()));
  slice.scale = 1 / (slice.rows + 1);
  return slice;
}

double BinSeries::density(const Slice& slice, std::size_t bin) const {
  Series series;
  for (std::size_t k = 0; k < kTerms; ++k) series[k] = blocks_[bin / kWidth][k][bin % kWidth];
  return chebyshev::dot(series, slice.basis);
}

// The trees bound density / (rows + 1), which changes far less with `given` than the density does.
std::span<const crossings::Fork> BinSeries::tree_of(std::size_t part) {
  if (!trees_[part].empty()) return trees_[part];
  std::array<Series, 4> bases;
  for (std::size_t k = 0; k < bases.size(); ++k) {
    const Slice at = slice_at(2 * static_cast<double>(3 * part + k) / (3 * kParts) - 1);
    for (std::size_t j = 0; j < kTerms; ++j) bases[k][j] = at.basis[j] * at.scale;
  }
  return trees_[part] = crossings::tree_over(blocks_, bases);
}

BinSeries::Floor BinSeries::floor_of(std::size_t part, double share) {
  const auto tree = tree_of(part);
  Vector<double> ceilings(blocks_.size());
  for (std::size_t i = 0; i < ceilings.size(); ++i) {
    const crossings::Fork& fork = tree[i / kWidth];
    ceilings[i] = std::max(fork.high_start[i % kWidth], fork.high_end[i % kWidth]);
  }
  const Slice middle = slice_at(static_cast<double>(2 * part + 1) / kParts - 1);
  Floor floor{0, {}};
  for (const Index block : ascending_order(ceilings)) {
    const Series& before = weights_before_[block * kWidth];
    const Series& through = weights_before_[std::min((block + 1) * kWidth, size())];
    for (std::size_t k = 0; k < kTerms; ++k) floor.weight[k] += through[k] - before[k];
    floor.ceiling = ceilings[block];
    if (chebyshev::dot(floor.weight, middle.basis) >= share * middle.rows) break;
    poll_at(block);
  }
  return floor;
}

std::span<const crossings::Run> BinSeries::runs(const Slice& slice, double low, double high) {
  const std::size_t part = part_of(slice.offset);
  const double along = (slice.offset + 1) / 2 * kParts - static_cast<double>(part);
  runs_.clear();
  crossings::find_runs(blocks_, size(), tree_of(part), {slice.basis, along, slice.scale, low, high},
                       runs_);
  runs_.push_back({size(), crossings::Side::below});
  return runs_;
}

BinSeries::Split BinSeries::split(const Slice& slice, double low, double high) {
  const auto runs = this->runs(slice, low, high);
  Split split;
  double before = 0;
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) {
    const double through =
        i + 2 == runs.size() ? slice.rows : weight_before(slice, runs[i + 1].first);
    split.weights[static_cast<std::size_t>(runs[i].side)] += through - before;
    if (runs[i].side == crossings::Side::below)
      split.bins_below += runs[i + 1].first - runs[i].first;
    before = through;
  }
  return split;
}

BinSeries BinSeries::by_shape() const {
  Vector<Shape> shapes(size());
  for (std::size_t k = 0; k < shapes[0].densities.size(); ++k) {
    const Slice slice = slice_at(0.5 * static_cast<double>(k) - 0.75);
    for (Index bin = 0; bin < shapes.size(); poll_at(++bin)) {
      shapes[bin].densities[k] = static_cast<float>(density(slice, bin) * slice.scale);
      shapes[bin].bin = bin;
    }
  }
  arrange(shapes);

  BinSeries other;
  other.blocks_.resize(blocks_.size());
  other.weights_before_.assign(size() + 1, Series{});
  for (std::size_t i = 0; i < blocks_.size() * kWidth; poll_at(++i)) {
    const Index bin = shapes[std::min(i, size() - 1)].bin;
    for (std::size_t k = 0; k < kTerms; ++k) {
      other.blocks_[i / kWidth][k][i % kWidth] = blocks_[bin / kWidth][k][bin % kWidth];
      if (i >= size()) continue;
      other.weights_before_[i + 1][k] =
          other.weights_before_[i][k] + (weights_before_[bin + 1][k] - weights_before_[bin][k]);
    }
  }
  return other;
}

}  // namespace pdr
