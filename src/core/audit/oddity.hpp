#pragma once

#include "core/audit/habit.hpp"
#include "core/audit/spelling.hpp"

namespace pdr {

// What an opinion of a category rests on.
enum class Ground : std::uint8_t {
  rarity,
  stranger,     // the column's other values are few, and all common
  nothing,      // it is blank, or a placeholder
  variant,      // it is like a commoner value
  lower_case,   // the other values have capitals
  shape,        // they have another format
  determinant,  // rows that share another column's value have another
  dependants,   // the columns that it determines disagree with it
};

// How suspect a category is, whatever the rest of its row.
struct Oddity {
  double score = 0;
  Index like = kNewLevel;  // the level that it is compared with
  Ground ground = Ground::rarity;
  bool is_clear = false;  // if it is a slip, it is one for that level
  bool is_typo = false;   // they are like words, not like codes, which come in families
};

// Judges the values of one column of categories.
class Oddities {
 public:
  Oddities() = default;
  Oddities(const ColumnSpec& spec, const Levels& levels, double table_rows);

  // A level is judged when it is first met, so that a stored model need not hold its verdict.
  Oddity of(const Levels& levels, Index level, std::string_view text) {
    return level < known_.size() && known_[level].score >= 0 ? known_[level]
                                                             : meet(levels, level, text);
  }

  void members(auto& archive) {
    archive(table_rows_, closed_count_, strangers_, nothings_, spelling_, habits_);
  }
  void check(const Levels& levels) const;

 private:
  void learn_closed_set(const Levels& levels);
  bool is_slip(const Levels& levels, Index level);
  const Vocabulary& vocabulary(const Levels& levels);
  Oddity meet(const Levels& levels, Index level, std::string_view text);
  Oddity judge(const Levels& levels, Index level, std::string_view text);

  double table_rows_ = 0;
  Index closed_count_ = 0;  // the rows of the rarest member, if the values form a closed set
  double strangers_ = 0;    // the rows outside that set that are not slips
  double nothings_ = 0;     // the rows that mean nothing
  std::optional<Spelling> spelling_;  // labels have none
  Vector<Habit> habits_;

  // These follow from the rest, and are made when first needed.
  std::optional<Vocabulary> vocabulary_;
  Vector<Index> as_rare_;  // for each level, the rows with a value that is no commoner
  Vector<Oddity> known_;
};

}  // namespace pdr
