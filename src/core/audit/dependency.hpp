#pragma once

#include "core/audit/levels.hpp"
#include "core/audit/suspicion.hpp"

namespace pdr {

// That rows which share a level of one column, the determinant, nearly always share one of another.
class Dependency {
 public:
  // The rows of the sample with one level of the determinant.
  struct Group {
    Index usual = kNewLevel;  // the dependant's level, if the rows agree on one
    Index agreeing = 0;
    Index rows = 0;
    float odds = 0;  // against a row that does not agree

    void members(auto& archive) { archive(usual, agreeing, rows, odds); }
  };

  // Nothing if the determinant says little about the dependant, which must have levels of its own.
  static std::optional<Dependency> learn(const LevelTable& sample, std::span<const Levels> levels,
                                         Index determinant, Index dependant);

  [[nodiscard]] Index determinant() const { return determinant_; }
  [[nodiscard]] Index dependant() const { return dependant_; }
  // The share of wrong guesses at the dependant that knowing the determinant saves.
  [[nodiscard]] double explained() const { return explained_; }

  // A row's group, if it has a usual level.
  [[nodiscard]] const Group* group_of(const LevelTable& batch, Index row) const {
    const Index level = level_at(batch, determinant_, row);
    return level < groups_.size() && groups_[level].usual != kNewLevel ? &groups_[level] : nullptr;
  }

  // Whether the row has its group's usual level, and other rows bear that out.
  [[nodiscard]] bool is_kept(const LevelTable& batch, Index row) const;

  // Whether the row has a level that belongs to other groups, as it would if its determinant were
  // wrong.
  [[nodiscard]] bool is_crossed(const LevelTable& batch, Index row) const {
    const Group* group = group_of(batch, row);
    const Index level = level_at(batch, dependant_, row);
    return group != nullptr && level != group->usual && group->odds >= 1 && has_home(level);
  }

  // log10 of how much likelier the row's dependant is in this group than in any.
  [[nodiscard]] double evidence_for(Index group, const LevelTable& batch, Index row) const;

  // Whether a level of the dependant is found mostly where it is the usual one.
  [[nodiscard]] bool has_home(Index level) const {
    return level < at_home_.size() && at_home_[level] > away_[level];
  }

  // Of a level that is not the group's usual one.
  [[nodiscard]] Suspicion judge(const Group& group, Index level) const;
  // The same, if it looks like a slip for the usual one.
  [[nodiscard]] Suspicion judge_slip(const Group& group) const;

  void members(auto& archive) {
    archive(determinant_, dependant_, explained_, share_, rows_, groups_, at_home_, away_);
  }
  void check(std::span<const Levels> levels) const;

 private:
  static Index level_at(const LevelTable& batch, Index column, Index row) {
    return row < batch[column].size() ? batch[column][row] : kNullLevel;
  }

  void distrust_borders();

  Index determinant_ = 0;
  Index dependant_ = 0;
  double explained_ = 0;
  double share_ = 0;  // of the rows that break it
  Index rows_ = 0;    // in groups of more than one
  Vector<Group> groups_;
  Vector<Index> at_home_;  // for each level of the dependant, its rows where it is the usual one
  Vector<Index> away_;     // and those where it is not
};

}  // namespace pdr
