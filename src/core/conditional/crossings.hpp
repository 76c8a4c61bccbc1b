// Where many densities cross a threshold, found without looking at most of them. Each density is
// a series in `given`. The search is compiled for each SIMD target and chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/joint/chebyshev.hpp"

namespace pdr::crossings {

// Densities come in blocks of this many, and the tree over the blocks has as many branches.
constexpr std::size_t kWidth = chebyshev::kTerms;
using Block = chebyshev::Square;  // [term][density]

// Bounds on what lies under each branch, along a short stretch of `given`. They are straight
// lines, from the stretch's start to its end.
struct Fork {
  chebyshev::Series low_start;
  chebyshev::Series low_end;
  chebyshev::Series high_start;
  chebyshev::Series high_end;
};

// The forks of each level in turn, from those just above the blocks up to the root. `bases` are
// those of four evenly spaced places from the start to the end, each times any smooth scale.
Vector<Fork> tree_over(std::span<const Block> blocks, std::span<const chebyshev::Series, 4> bases);

enum class Side : std::uint8_t { below, within, above };

// The densities from `first` up to the next run's.
struct Run {
  std::size_t first;
  Side side;
};

struct Question {
  const chebyshev::Series& basis;
  double along;  // the stretch, from 0 to 1
  double scale;  // of the tree's bounds there
  double low;
  double high;
};

// Appends the runs of the first `count` densities, by their side of the band from low to high.
void find_runs(std::span<const Block> blocks, std::size_t count, std::span<const Fork> tree,
               const Question& question, Vector<Run>& runs);

}  // namespace pdr::crossings
