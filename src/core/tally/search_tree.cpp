#include "core/tally/search_tree.hpp"

#include <algorithm>

#include "core/tally/search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tally/search_tree.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#include "core/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::HWY_NAMESPACE {

using Levels = std::span<const Vector<double>>;

constexpr std::size_t kNode = 16;

// Where to look in a level, once so many of its nodes are known to lie below. The last node may
// be short, and then overlaps the one before.
HWY_INLINE std::size_t node_start(Doubles level, std::size_t nodes_below) {
  return std::min(nodes_below * kNode, level.size() - kNode);
}

HWY_INLINE void fetch_node(const double* node) {
  for (const std::size_t i : {std::size_t{0}, kNode / 2, kNode - 1}) __builtin_prefetch(node + i);
}

HWY_INLINE std::size_t count_in(Doubles level, std::size_t nodes_below, double x) {
  const std::size_t start = node_start(level, nodes_below);
  std::size_t count = start;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kNode; i += lanes()) {
    count += hn::CountTrue(Tag(), hn::Lt(load(&level[start + i]), splat(x)));
  }
  return count;
}

std::size_t search_one(Doubles sorted, Levels levels, double x, Doubles beside) {
  std::size_t nodes = count_below(levels.back(), x);
  for (std::size_t k = levels.size() - 1; k-- > 0;) nodes = count_in(levels[k], nodes, x);
  if (!beside.empty()) fetch_node(&beside[node_start(sorted, nodes)]);
  return count_in(sorted, nodes, x);
}

void search_many(Doubles sorted, Levels levels, Doubles xs, Index* counts) {
  for (std::size_t i = 0; i < xs.size(); ++i) {
    counts[i] = static_cast<Index>(count_below(levels.back(), xs[i]));
  }
  for (std::size_t k = levels.size(); k-- > 0;) {
    const Doubles level = k > 0 ? levels[k - 1] : sorted;
    for (std::size_t i = 0; i < xs.size(); ++i) fetch_node(&level[node_start(level, counts[i])]);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      counts[i] = static_cast<Index>(count_in(level, counts[i], xs[i]));
    }
  }
}

}  // namespace pdr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr {

HWY_EXPORT(search_one);
HWY_EXPORT(search_many);

SearchTree::SearchTree(Doubles sorted) : sorted_(sorted) {
  constexpr std::size_t kNode = HWY_NAMESPACE::kNode;
  if (sorted.size() < kNode * kNode) return;
  for (Doubles below = sorted; below.size() >= kNode; below = levels_.back()) {
    Vector<double> level(below.size() / kNode);
    for (std::size_t i = 0; i < level.size(); poll_at(++i)) level[i] = below[(i + 1) * kNode - 1];
    levels_.push_back(std::move(level));
  }
}

std::size_t SearchTree::count_below(double x, Doubles beside) const {
  if (levels_.empty()) return pdr::count_below(sorted_, x);
  return HWY_DYNAMIC_DISPATCH(search_one)(sorted_, levels_, x, beside);
}

void SearchTree::count_below(Doubles xs, std::span<Index> counts) const {
  if (levels_.empty()) {
    for (std::size_t i = 0; i < xs.size(); poll_at(++i)) {
      counts[i] = static_cast<Index>(pdr::count_below(sorted_, xs[i]));
    }
    return;
  }
  constexpr std::size_t kTogether = 64;
  for (std::size_t start = 0; start < xs.size(); start += kTogether) {
    const Doubles some = xs.subspan(start, std::min(kTogether, xs.size() - start));
    HWY_DYNAMIC_DISPATCH(search_many)(sorted_, levels_, some, &counts[start]);
    poll_at(start + some.size() - 1);
  }
}

}  // namespace pdr
#endif
