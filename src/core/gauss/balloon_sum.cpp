#include "core/gauss/balloon_sum.hpp"

#include <algorithm>

#include "core/gauss/adaptive_kernels.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

constexpr std::size_t kLeaf = 64;
constexpr std::size_t kMostUncondensed = 512;
// A series takes about as long as this many direct sums.
constexpr std::size_t kSeriesCost = 4;

}  // namespace

void BalloonSum::build_tree() {
  const auto node_of = [](Doubles x, Doubles w, double least_width) {
    const auto [low, high] = std::ranges::minmax(x);
    const Stencil stencil(low, high);
    return Node{std::max(stencil.width(), least_width), stencil.points(), stencil.condense(x, w)};
  };
  Vector<Vector<Node>> levels(1);
  levels[0].reserve(sample_.size() / kLeaf + 1);
  for (std::size_t first = 0; first < sample_.size(); first += kLeaf) {
    poll();
    const std::size_t size = std::min(kLeaf, sample_.size() - first);
    levels[0].push_back(
        node_of(sample_.values.subspan(first, size), sample_.counts.subspan(first, size), 0));
  }
  while (levels.back().size() > 1) {
    const Vector<Node>& children = levels.back();
    Vector<Node> parents;
    parents.reserve(children.size() / 2 + 1);
    for (std::size_t i = 0; i + 1 < children.size(); i += 2) {
      poll();
      const Node& left = children[i];
      const Node& right = children[i + 1];
      std::array<double, 2 * Stencil::kPoints> x;
      std::array<double, 2 * Stencil::kPoints> w;
      std::ranges::copy(right.points, std::ranges::copy(left.points, x.begin()).out);
      std::ranges::copy(right.weights, std::ranges::copy(left.weights, w.begin()).out);
      parents.push_back(node_of(x, w, std::max(left.width, right.width)));
    }
    if (children.size() % 2 == 1) parents.push_back(children.back());
    levels.push_back(std::move(parents));
  }
  levels_ = std::move(levels);
}

Sample BalloonSum::sources(double low, double high, double h) {
  const Doubles x = sample_.values;
  const Doubles w = sample_.counts;
  std::size_t first = count_below(x, low);
  const std::size_t end = count_below(x, high);
  if (end - first <= kMostUncondensed) {
    return {x.subspan(first, end - first), w.subspan(first, end - first)};
  }

  if (levels_.empty()) build_tree();
  // In GCC 12, insert() and ranges::copy() would copy the values one at a time.
  std::size_t used = 0;
  const auto gather = [&](const auto& values, const auto& weights) {
    if (gathered_.values.size() < used + kLeaf) {
      gathered_.counts.resize(2 * used + kLeaf);
      gathered_.values.resize(2 * used + kLeaf);
    }
    std::copy_n(values.data(), values.size(), &gathered_.values[used]);
    std::copy_n(weights.data(), weights.size(), &gathered_.counts[used]);
    used += values.size();
  };
  while (first < end) {
    const std::size_t leaf = first / kLeaf;
    std::size_t narrow = 0;  // the number of nodes over this leaf that are no wider than h
    while (narrow < levels_.size() && levels_[narrow][leaf >> narrow].width <= h) ++narrow;
    if (narrow == 0) {
      const std::size_t size = std::min(end, (leaf + 1) * kLeaf) - first;
      gather(x.subspan(first, size), w.subspan(first, size));
      first += size;
    } else {
      const std::size_t level = narrow - 1;
      const Node& node = levels_[level][leaf >> level];
      gather(node.points, node.weights);
      first = (((leaf >> level) + 1) << level) * kLeaf;
    }
  }
  return {Doubles(gathered_.values).first(used), Doubles(gathered_.counts).first(used)};
}

double BalloonSum::at(double t, double h) {
  const Sample near = sources(t - reach_ * h, t + reach_ * h, h);
  return gauss::sum_directly(near.values, near.counts, h, t, 0);
}

Vector<double> BalloonSum::at_values(Doubles h) {
  const Doubles x = sample_.values;
  Vector<double> sums(x.size());
  for (std::size_t first = 0, end = 0; first < x.size(); first = end) {
    poll();
    // The longest run of targets that one series can serve.
    double least = h[first];
    double most = least;
    for (end = first + 1; end < x.size(); poll_at(++end)) {
      const double low = std::min(least, h[end]);
      const double high = std::max(most, h[end]);
      if (high > 1.05 * low || x[end] - x[first] > low / 4) break;
      least = low;
      most = high;
    }
    const std::size_t size = end - first;
    const Sample near = sources(x[first] - reach_ * most, x[end - 1] + reach_ * most, least);
    if (size > kSeriesCost) {
      gauss::sum_around(near.values, near.counts, x[first] + (x[end - 1] - x[first]) / 2,
                        least + (most - least) / 2, x.subspan(first, size), h.subspan(first, size),
                        std::span(sums).subspan(first, size));
    } else {
      for (std::size_t i = first; i < end; ++i) {
        sums[i] = gauss::sum_directly(near.values, near.counts, h[i], x[i], 0);
      }
    }
  }
  return sums;
}

}  // namespace pdr
