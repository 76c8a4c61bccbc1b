// The distinct values of a column, numbered, so that rows can be grouped by them.
#pragma once

#include "core/audit/table.hpp"
#include "core/base/archive.hpp"

namespace pdr {

// A row's level is one of its column's, or one of these.
constexpr Index kNullLevel = UINT32_MAX;
constexpr Index kNewLevel = UINT32_MAX - 1;  // the sample did not have it

// For each column of a table, the level of each row of a batch. A column without levels, such as a
// measurement that seldom repeats, has an empty list.
using LevelTable = Vector<Vector<Index>>;

class Levels {
 public:
  Levels() = default;
  // Of a sample. The commonest value is level 0.
  explicit Levels(const Cells& texts);
  explicit Levels(Doubles numbers);  // NaN stands for NULL

  [[nodiscard]] bool are_texts() const { return are_texts_; }
  [[nodiscard]] std::size_t size() const { return counts_.size(); }
  [[nodiscard]] Index count(Index level) const { return counts_[level]; }
  [[nodiscard]] std::string_view text(Index level) const { return names_[level]; }

  [[nodiscard]] Index of(std::string_view text) const {
    return names_.find(text).value_or(kNewLevel);
  }
  [[nodiscard]] Index of(double number) const;

  template <class Archive>
  void members(Archive& archive) {
    Vector<HostString> names;
    for (std::size_t i = 0; i < names_.size(); poll_at(++i)) names.emplace_back(names_[i]);
    archive(names, counts_, are_texts_);
    for (std::size_t i = 0; Archive::kLoads && i < names.size(); poll_at(++i)) names_.add(names[i]);
    require_stored(names_.size() == counts_.size(), "its levels and their counts disagree");
  }

 private:
  void keep_by_count(const Dictionary& names, const Vector<Index>& counts);

  Dictionary names_;  // a number is named by its bytes
  Vector<Index> counts_;
  bool are_texts_ = false;
};

}  // namespace pdr
