#include "core/gauss/sum.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/math.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

// Building a cell's polynomial takes about as long as this many direct terms.
constexpr std::size_t kPolynomialCost = 512;
// A cell with this many values keeps its polynomial for at(), at a few bytes for each value.
constexpr std::size_t kFewestToKeep = 64;

}  // namespace

// The moments of the cells around the current one, so that a sweep computes each cell's once.
class GaussSum::MomentCache {
 public:
  struct Entry {
    Cell cell = INT64_MIN;
    std::size_t end;
    gauss::Series moments;
  };

  Entry& entry_for(Cell cell) { return entries_[static_cast<std::uint64_t>(cell) % kSize]; }

 private:
  static constexpr std::size_t kSize = 32;
  static_assert(kSize > 2 * gauss::kFarthestCell + 1);
  std::array<Entry, kSize> entries_;
};

GaussSum::GaussSum(const Sample& sample, double h)
    : sample_(sample), h_(h), reach_(std::sqrt(2 * (math::log(sample.rows) + 32.3))) {}

// Past 2^46 bandwidths from zero a cell has room for only about a hundred different doubles, so
// direct sums serve there and no index overflows.
std::optional<GaussSum::Cell> GaussSum::cell_of(double x) const {
  const double cell = std::floor(x / h_ + 0.5);
  if (std::abs(cell) > 0x1p46) return std::nullopt;
  return static_cast<Cell>(cell);
}

gauss::Centre GaussSum::centre_of(Cell cell) const {
  const double high = static_cast<double>(cell) * h_;
  return {high, std::fma(static_cast<double>(cell), h_, -high)};
}

std::size_t GaussSum::end_of(Cell cell, std::size_t from) const {
  const auto next = static_cast<double>(cell + 1);
  return from +
         count_leading(sample_.values.subspan(from), [&](double x) { return x / h_ + 0.5 < next; });
}

// `from` is any index at or below the first value within reach of the cell.
gauss::Series GaussSum::polynomial_of(Cell cell, std::size_t from, MomentCache& cache) const {
  const int farthest = std::min(static_cast<int>(std::ceil(reach_)), gauss::kFarthestCell);
  gauss::Series polynomial{};
  std::size_t first = end_of(cell - farthest - 1, from);
  for (int offset = farthest; offset >= -farthest; --offset) {
    const Cell source = cell - offset;
    MomentCache::Entry& entry = cache.entry_for(source);
    if (entry.cell != source) {
      entry.cell = source;
      entry.end = end_of(source, first);
      if (entry.end > first) {
        entry.moments =
            gauss::moments(sample_.values.subspan(first, entry.end - first),
                           sample_.counts.subspan(first, entry.end - first), h_, centre_of(source));
      }
    }
    if (entry.end > first) gauss::translate(entry.moments, offset, polynomial);
    first = entry.end;
  }
  return polynomial;
}

Vector<double> GaussSum::over_others() {
  const Doubles x = sample_.values;
  const Doubles w = sample_.counts;
  Vector<double> sums(x.size());
  if (x.size() <= gauss::kMostForPairs) {
    gauss::sum_pairs(x, w, h_, sums.data());
    for (std::size_t i = 0; i < x.size(); ++i) sums[i] += w[i] - 1;
    return sums;
  }

  const double distance = reach_ * h_;
  MomentCache cache;
  std::size_t margin = 0;  // no later cell reaches a value below this index
  std::size_t low = 0;
  std::size_t high = 0;
  for (std::size_t first = 0, end = 0; first < x.size(); first = end) {
    poll();
    const std::optional<Cell> cell = cell_of(x[first]);
    end = cell ? end_of(*cell, first) : first + 1;
    low += count_leading(x.subspan(low), [&](double v) { return x[first] - v > distance; });
    high += count_leading(x.subspan(high), [&](double v) { return v - x[end - 1] <= distance; });

    if (cell && (end - first) * (high - low) > kPolynomialCost) {
      margin = end_of(*cell - gauss::kFarthestCell - 1, margin);
      const gauss::Series polynomial = polynomial_of(*cell, margin, cache);
      gauss::evaluate(polynomial, x.subspan(first, end - first), h_, centre_of(*cell),
                      &sums[first]);
      if (end - first >= kFewestToKeep) polynomials_.emplace(*cell, polynomial);
    } else {
      for (std::size_t i = first; i < end; ++i) {
        sums[i] = gauss::sum_directly(x.subspan(low, high - low), w.subspan(low, high - low), h_,
                                      x[i], 0);
      }
    }
    for (std::size_t i = first; i < end; ++i) sums[i] -= 1;
  }
  return sums;
}

double GaussSum::at(double t) {
  const std::optional<Cell> cell = cell_of(t);
  auto known = cell ? polynomials_.find(*cell) : polynomials_.end();
  if (known == polynomials_.end()) {
    // The method depends on the cell and not on t, so that earlier calls never change an answer.
    const Sample sources = near(cell ? centre_of(*cell).high : t, (reach_ + 0.5) * h_);
    if (!cell || sources.size() <= gauss::kMostForPairs) {
      return gauss::sum_directly(sources.values, sources.counts, h_, t, 0);
    }
    MomentCache cache;
    known = polynomials_.emplace(*cell, polynomial_of(*cell, 0, cache)).first;
  }
  double sum = 0;
  gauss::evaluate(known->second, {&t, 1}, h_, centre_of(*cell), &sum);
  return std::max(sum, 0.0);
}

Sample GaussSum::near(double t, double distance) const {
  const Doubles x = sample_.values;
  const std::size_t first =
      std::ranges::partition_point(x, [&](double v) { return t - v > distance; }) - x.begin();
  const std::size_t size =
      count_leading(x.subspan(first), [&](double v) { return v - t <= distance; });
  return {x.subspan(first, size), sample_.counts.subspan(first, size)};
}

}  // namespace pdr
