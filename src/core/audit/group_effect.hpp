#pragma once

#include "core/audit/training.hpp"

namespace pdr {

// What the rows that share a value of another column have in common: their median residual, drawn
// towards 0 where they are few and differ much among themselves.
class GroupEffect {
 public:
  // Of the candidate that explains most, if any explains enough. `levels` has each column's.
  static std::optional<GroupEffect> best(const Training& training, std::span<const Levels> levels);

  void predict(Inputs inputs, Outputs outputs) const;
  [[nodiscard]] Reliance reliance() const { return {column_, spread_}; }
  [[nodiscard]] std::size_t size() const { return effects_.size(); }

  void members(auto& archive) { archive(column_, spread_, effects_); }

 private:
  struct Effect {
    float mean;
    float doubt;  // a variance
    void members(auto& archive) { archive(mean, doubt); }
  };

  void fit(const Training& training, std::size_t levels);

  Index column_ = 0;
  float spread_ = 0;        // of the effects
  Vector<Effect> effects_;  // of each level, then of NULL, and then of a new one
};

}  // namespace pdr
