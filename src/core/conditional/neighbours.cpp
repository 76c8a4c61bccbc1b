#include "core/conditional/neighbours.hpp"

#include <algorithm>
#include <functional>

#include <new>

namespace pdr {

// From both ends at once and without a branch, since each step must wait for the one before.
void Neighbours::merge(const Vector<Key>& a, const Vector<Key>& b, Vector<Key>& all) {
  all.resize(a.size() + b.size() - 2);
  const Key* first_a = &a.front() + 1;
  const Key* first_b = &b.front() + 1;
  const Key* last_a = &a.back() - 1;
  const Key* last_b = &b.back() - 1;
  all.front() = 0;
  all.back() = UINT64_MAX;
  std::size_t steps = 0;
  for (Key *first = &all.front() + 1, *last = &all.back() - 1; first <= last; ++first, --last) {
    const Key least_is_a = *first_a < *first_b ? 1 : 0;
    const Key most_is_a = *last_a > *last_b ? 1 : 0;
    const Key least = *first_b ^ ((*first_a ^ *first_b) & -least_is_a);
    *last = *last_b ^ ((*last_a ^ *last_b) & -most_is_a);
    *first = least;
    first_a += least_is_a;
    first_b += 1 - least_is_a;
    last_a -= most_is_a;
    last_b -= 1 - most_is_a;
    poll_at(steps++);
  }
}

void Neighbours::gather(const Grid& grid, Axis::Cell y, int below, int above) {
  std::size_t count = above - below + 1;
  std::size_t size = 1;  // so that no key is 0
  for (int offset = below; offset <= above; ++offset)
    size += grid.places(grid.strip(y + offset)).size();
  if (size >> kLowBits != 0) throw std::bad_alloc();
  positions_.resize(size);
  lists_.resize(std::max(lists_.size(), count));

  const double radius = grid.y_axis().radius();
  size = 1;
  for (int offset = below; offset <= above; ++offset) {
    const auto cells = grid.strip(y + offset);
    const auto places = grid.places(cells);
    const Doubles offsets = grid.cloud(cells).y;
    Vector<Key>& keys = lists_[offset - below];
    keys.resize(places.size() + 2);
    keys.front() = 0;
    keys.back() = UINT64_MAX;
    for (std::size_t i = 0; i < places.size(); ++i, ++size) {
      keys[i + 1] = Key{places[i]} << kLowBits | size;
      positions_[size] = (offsets[i] + 2 * offset) * radius;
      poll_at(i);
    }
    if (grid.x_axis().is_cut_open()) {  // its strips start at the cut
      const std::span inner(&keys[1], places.size());
      std::rotate(inner.begin(), std::ranges::is_sorted_until(inner), inner.end());
    }
  }
  for (; count > 1; --count) {  // the two shortest each time
    std::ranges::sort(lists_.begin(), lists_.begin() + count, std::greater(), &Vector<Key>::size);
    merge(lists_[count - 2], lists_[count - 1], spare_);
    lists_[count - 2].swap(spare_);
  }
}

}  // namespace pdr
