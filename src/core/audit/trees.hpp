// Boosted trees, for what neither a regression nor a group explains: interactions, regimes, and
// which other cells of the row are NULL.
//
// A tree asks the same question all across a level (Kohavi's oblivious trees), so a row's leaf is
// a few comparisons of bytes, which are made for many rows at once. Splits are chosen on clipped
// residuals, and a leaf holds a median, so wrong cells teach nothing.
#pragma once

#include "core/audit/training.hpp"

namespace pdr {

class Trees {
 public:
  static constexpr std::size_t kDepth = 5;

  struct Settings {
    std::size_t most_trees;
    float rate;
    float fewest_in_leaf;
    // The residuals are then sizes over their expected size, and the trees give the logarithm of a
    // factor for that. They follow the mean size, which shows a group with a long tail.
    bool are_sizes = false;
  };

  Trees() = default;
  // It stops once a tree is no better than chance.
  Trees(const Training& training, const Settings& settings);

  void predict(Inputs inputs, std::span<float> means) const;
  [[nodiscard]] std::span<const Reliance> reliances() const { return reliances_; }

  template <class Visit>
  void for_each_column(Visit visit) const {
    for (const Tree& tree : trees_) {
      for (const Split& split : tree.splits) visit(split.column);
    }
  }

  void members(auto& archive) { archive(trees_, reliances_); }

 private:
  struct Split {
    Index column = 0;
    std::uint8_t last_bin = UINT8_MAX;  // on the low side
    void members(auto& archive) { archive(column, last_bin); }
  };

  struct Tree {
    std::array<Split, kDepth> splits;
    std::array<float, 1 << kDepth> leaves;
    void members(auto& archive) { archive(splits, leaves); }
  };

  class Grower;

  Vector<Tree> trees_;
  Vector<Reliance> reliances_;
};

}  // namespace pdr
