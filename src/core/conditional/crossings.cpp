#include "core/conditional/crossings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/conditional/crossings.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#include "core/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::crossings::HWY_NAMESPACE {

using namespace pdr::HWY_NAMESPACE;
using chebyshev::Series;

constexpr std::size_t forks_over(std::size_t branches) { return (branches + kWidth - 1) / kWidth; }

// Bounds branch i of a fork by the least and the greatest of other bounds. The least of straight
// lines stays above the line between its ends, and the greatest below.
HWY_INLINE void enclose(const Fork& under, std::size_t count, Fork& fork, std::size_t i) {
  const auto first = [&](const Series& all) { return std::span(all).first(count); };
  fork.low_start[i] = std::ranges::min(first(under.low_start));
  fork.low_end[i] = std::ranges::min(first(under.low_end));
  fork.high_start[i] = std::ranges::max(first(under.high_start));
  fork.high_end[i] = std::ranges::max(first(under.high_end));
}

// On a short stretch a density is nearly a cubic. That strays from its chord by at most 1.3 times
// as much as it does at the thirds; this allows 2.
HWY_INLINE void enclose(const std::array<Series, 4>& at, Fork& fork, std::size_t i) {
  Vec low_start = splat(HUGE_VAL), low_end = low_start;
  Vec high_start = splat(-HUGE_VAL), high_end = high_start;
  for (std::size_t j = 0; j < kWidth; j += lanes()) {
    const Vec start = load(&at[0][j]);
    const Vec end = load(&at[3][j]);
    const Vec third = hn::Mul(hn::Sub(end, start), splat(1.0 / 3));
    const Vec sag = hn::Max(hn::Abs(hn::Sub(load(&at[1][j]), hn::Add(start, third))),
                            hn::Abs(hn::Sub(load(&at[2][j]), hn::Sub(end, third))));
    const Vec margin = mul_add(hn::Abs(start), splat(1e-6), hn::Add(sag, sag));
    low_start = hn::Min(low_start, hn::Sub(start, margin));
    low_end = hn::Min(low_end, hn::Sub(end, margin));
    high_start = hn::Max(high_start, hn::Add(start, margin));
    high_end = hn::Max(high_end, hn::Add(end, margin));
  }
  fork.low_start[i] = hn::GetLane(hn::MinOfLanes(Tag(), low_start));
  fork.low_end[i] = hn::GetLane(hn::MinOfLanes(Tag(), low_end));
  fork.high_start[i] = hn::GetLane(hn::MaxOfLanes(Tag(), high_start));
  fork.high_end[i] = hn::GetLane(hn::MaxOfLanes(Tag(), high_end));
}

Vector<Fork> tree_over(std::span<const Block> blocks, std::span<const Series, 4> bases) {
  Vector<Fork> tree(forks_over(blocks.size()), Fork{});
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    std::array<Series, 4> at{};
    chebyshev::add_product(bases.data(), bases.size(), blocks[i], at.data());
    enclose(at, tree[i / kWidth], i % kWidth);
    poll_at(i);
  }
  for (std::size_t first = 0, branches = blocks.size(); branches > kWidth;) {
    const std::size_t forks = forks_over(branches);
    tree.resize(first + forks + forks_over(forks), Fork{});
    for (std::size_t i = 0; i < forks; ++i) {
      enclose(tree[first + i], std::min(kWidth, branches - i * kWidth),
              tree[first + forks + i / kWidth], i % kWidth);
    }
    first += forks;
    branches = forks;
  }
  return tree;
}

struct Search {
  const Block* blocks;
  const Question& question;
  Vector<Run>& runs;
  std::array<const Fork*, 9> forks;     // of each level, the blocks being level 0
  std::array<std::size_t, 9> branches;  // on all of them
  int open = -1;                        // the side of the last run
};

// A bit for each branch that is surely below the band, and for each that is surely above.
struct Sides {
  unsigned below = 0;
  unsigned above = 0;
};

HWY_INLINE void compare(Vec least, Vec most, double low, double high, std::size_t at,
                        Sides& sides) {
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(Tag(), hn::Lt(most, splat(low)), bits.data());
  sides.below |= unsigned{bits[0]} << at;
  hn::StoreMaskBits(Tag(), hn::Gt(least, splat(high)), bits.data());
  sides.above |= unsigned{bits[0]} << at;
}

HWY_INLINE Sides sides_in(const Fork& fork, const Question& q) {
  const auto between = [&](const double& start, const double& end) HWY_ATTR {
    return mul_add(load(&start), splat(1 - q.along), hn::Mul(load(&end), splat(q.along)));
  };
  Sides sides;
#pragma GCC unroll 4
  for (std::size_t j = 0; j < kWidth; j += lanes()) {
    compare(between(fork.low_start[j], fork.low_end[j]),
            between(fork.high_start[j], fork.high_end[j]), q.low * q.scale, q.high * q.scale, j,
            sides);
  }
  return sides;
}

HWY_INLINE Sides sides_in(const Block& block, const Question& q) {
  Sides sides;
  for (std::size_t j = 0; j < kWidth; j += 2 * lanes()) {
    const std::size_t next = j + lanes();
    Vec a_even = splat(0), a_odd = a_even, b_even = a_even, b_odd = a_even;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < chebyshev::kTerms; k += 2) {
      a_even = mul_add(splat(q.basis[k]), load(&block[k][j]), a_even);
      b_even = mul_add(splat(q.basis[k]), load(&block[k][next]), b_even);
      a_odd = mul_add(splat(q.basis[k + 1]), load(&block[k + 1][j]), a_odd);
      b_odd = mul_add(splat(q.basis[k + 1]), load(&block[k + 1][next]), b_odd);
    }
    compare(hn::Add(a_even, a_odd), hn::Add(a_even, a_odd), q.low, q.high, j, sides);
    compare(hn::Add(b_even, b_odd), hn::Add(b_even, b_odd), q.low, q.high, next, sides);
  }
  return sides;
}

void descend(Search& search, int level, std::size_t node) {
  const auto [below, above] = level == 0 ? sides_in(search.blocks[node], search.question)
                                         : sides_in(search.forks[level][node], search.question);
  const unsigned undecided = level == 0 ? 0 : ~(below | above);
  const std::size_t count = std::min(kWidth, search.branches[level] - node * kWidth);
  unsigned todo =
      (1 | undecided | (below ^ below << 1) | (above ^ above << 1)) & ((1U << count) - 1);
  if (level > 2) poll();
  for (; todo != 0; todo &= todo - 1) {
    const int i = std::countr_zero(todo);
    const std::size_t branch = node * kWidth + i;
    if ((undecided >> i & 1) != 0) {
      descend(search, level - 1, branch);
      continue;
    }
    const int side = 1 + static_cast<int>(above >> i & 1) - static_cast<int>(below >> i & 1);
    if (side != search.open) search.runs.push_back({branch << 4 * level, static_cast<Side>(side)});
    search.open = side;
  }
}

void find_runs(std::span<const Block> blocks, std::size_t count, std::span<const Fork> tree,
               const Question& question, Vector<Run>& runs) {
  static_assert(kWidth == 1 << 4);
  Search search{blocks.data(), question, runs, {nullptr, tree.data()}, {count, blocks.size()}};
  int level = 1;
  for (; search.branches[level] > kWidth; ++level) {
    search.branches[level + 1] = forks_over(search.branches[level]);
    search.forks[level + 1] = search.forks[level] + search.branches[level + 1];
  }
  descend(search, level, 0);
}

}  // namespace pdr::crossings::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr::crossings {

HWY_EXPORT(tree_over);
HWY_EXPORT(find_runs);

Vector<Fork> tree_over(std::span<const Block> blocks, std::span<const chebyshev::Series, 4> bases) {
  return HWY_DYNAMIC_DISPATCH(tree_over)(blocks, bases);
}

void find_runs(std::span<const Block> blocks, std::size_t count, std::span<const Fork> tree,
               const Question& question, Vector<Run>& runs) {
  HWY_DYNAMIC_DISPATCH(find_runs)(blocks, count, tree, question, runs);
}

}  // namespace pdr::crossings
#endif
