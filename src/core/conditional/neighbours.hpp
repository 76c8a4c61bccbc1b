#pragma once

#include <cstddef>
#include <cstdint>

#include "core/joint/grid.hpp"

namespace pdr {

// The points of some neighbouring strips of a grid, in the order in which the grid was given them.
// It keeps its memory from one gathering to the next, since fresh pages are slow.
class Neighbours {
 public:
  // The strips from `below` to `above` about y.
  void gather(const Grid& grid, Axis::Cell y, int below, int above);

  [[nodiscard]] std::size_t size() const { return lists_[0].size() - 2; }
  [[nodiscard]] Index place(std::size_t i) const {
    return static_cast<Index>(lists_[0][i + 1] >> kLowBits);
  }

  // On y, in bandwidths from the middle of strip y.
  [[nodiscard]] double position(std::size_t i) const {
    return positions_[lists_[0][i + 1] & ((Key{1} << kLowBits) - 1)];
  }

 private:
  // A place, and then an index of positions_. A list of keys lies between the least and the
  // greatest number, which spare a merge its tests.
  using Key = std::uint64_t;
  static constexpr int kLowBits = 33;

  static void merge(const Vector<Key>& a, const Vector<Key>& b, Vector<Key>& all);

  Vector<Vector<Key>> lists_;
  Vector<Key> spare_;
  Vector<double> positions_;
};

}  // namespace pdr
