#pragma once

#include <cstddef>
#include <span>

#include "core/base/memory.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

// Searches sorted numbers that are too many for the processor's cache, in one or two waits for
// memory. It keeps every 16th of them, every 16th of those, and so on.
class SearchTree {
 public:
  SearchTree() = default;

  // The numbers must outlive the tree.
  explicit SearchTree(Doubles sorted);

  // How many are less than x. The same place of `beside` is fetched during the wait.
  [[nodiscard]] std::size_t count_below(double x, Doubles beside = {}) const;

  // The same for many values. The searches advance together, so their waits overlap.
  void count_below(Doubles xs, std::span<Index> counts) const;

 private:
  Doubles sorted_;
  Vector<Vector<double>> levels_;  // from the longest to the shortest
};

}  // namespace pdr
