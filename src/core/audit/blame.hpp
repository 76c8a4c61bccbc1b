// Which cells of a surprising row are at fault.
//
// One wrong cell makes those that it predicts look wrong too. So each suspect in turn is replaced
// by its prediction, and pairs of suspects are exchanged. The change that leaves the row least
// surprising is blamed and kept, and the rest of the row is judged again.
#pragma once

#include "core/audit/frame.hpp"

namespace pdr {

class Blame {
 public:
  static constexpr Index kNobody = UINT32_MAX;

  struct Share {
    Frame::Scores scores;   // given the row, once its other faults are allowed for
    Index rival = kNobody;  // a column whose repair would explain the row as well
    Index swapped_with = kNobody;
  };

  explicit Blame(const TableModel& model) : model_(model), repaired_(model), trials_(model) {}

  // For each of these rows, a share for each column. They hold until the next call.
  std::span<const Share> apportion(const Frame& frame, std::span<const Index> rows);

 private:
  struct Trial {
    Index place;  // of the row in repaired_
    Index column;
    Index other;  // to exchange it with, or kNobody
    double surprise = 0;
  };

  void plan_trials(const Frame& frame, Index row, Index place, Index slot, bool may_swap);
  void run_trials(const Frame& frame, std::span<const Index> rows);
  void settle(std::span<const Trial> trials, Index slot);
  [[nodiscard]] std::span<Share> shares_of(Index slot);

  const TableModel& model_;
  Vector<Share> shares_;
  Vector<std::uint8_t> is_blamed_;  // like shares_
  Vector<Trial> planned_;
  Frame repaired_;
  Frame trials_;
};

}  // namespace pdr
