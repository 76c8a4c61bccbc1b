#pragma once

#include "core/audit/dependency.hpp"

namespace pdr {

// Finds the few strongest dependencies that a column takes part in, the strongest first.
class DependencySearch {
 public:
  static constexpr std::size_t kMost = 3;

  DependencySearch(const LevelTable& sample, std::span<const Levels> levels)
      : sample_(sample), levels_(levels) {}

  Vector<Dependency> determinants_of(Index column) { return strongest(column, true); }
  Vector<Dependency> dependants_of(Index column) { return strongest(column, false); }

 private:
  struct Seen {
    Index trial;  // in which the group was last met
    Index level;
  };

  Vector<Dependency> strongest(Index column, bool is_dependant);
  double promise(Index determinant, Index dependant);

  const LevelTable& sample_;
  std::span<const Levels> levels_;
  Vector<Seen> seen_;  // by group
  Index trial_ = 0;
};

}  // namespace pdr
