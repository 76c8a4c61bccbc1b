#pragma once

#include <algorithm>
#include <cstddef>

#include "core/tally/search.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// Converts between a sample's values and its rows, which both count from 0.
class RowCounts {
 public:
  explicit RowCounts(const Sample& sample) {
    if (sample.rows == static_cast<double>(sample.size())) return;
    before_.resize(sample.size() + 1);
    before_[0] = 0;
    for (std::size_t i = 0; i < sample.size(); poll_at(++i)) {
      before_[i + 1] = before_[i] + sample.counts[i];
    }
  }

  // The rows of the values below the i-th, for i up to the sample's size.
  [[nodiscard]] double before(std::size_t i) const {
    return before_.empty() ? static_cast<double>(static_cast<std::ptrdiff_t>(i)) : before_[i];
  }

  // The index of the value that a row has. The search starts at `from`, which is not above it.
  [[nodiscard]] std::size_t index_of(double row, std::size_t from = 0) const {
    if (before_.empty()) return static_cast<std::size_t>(row);
    const auto most = static_cast<std::size_t>(row - before_[from]);  // each value has a row
    const Doubles later = Doubles(before_).subspan(from + 1);
    return from + count_below(later.first(std::min(most, later.size())), row + 1);
  }

 private:
  Vector<double> before_;  // empty where every count is 1
};

}  // namespace pdr
