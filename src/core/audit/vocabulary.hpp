#pragma once

#include "core/audit/levels.hpp"
#include "core/audit/likeness.hpp"

namespace pdr {

// One slip is seldom made in more than one row of this many that have its source.
constexpr double kRowsPerSlip = 15;

// An index of a column's repeated values, which finds the one that a text may be a slip for.
class Vocabulary {
 public:
  struct Match {
    Likeness likeness = Likeness::none;
    Index level = kNewLevel;
    bool is_clear = false;  // no other value comes close to explaining the text as well
  };

  explicit Vocabulary(const Levels& levels);

  // Among the levels before the text's own, which may be kNewLevel.
  [[nodiscard]] Match match(const Levels& levels, std::string_view text, Index own) const;

 private:
  struct Slot {
    std::uint32_t key;
    Index level;
  };

  [[nodiscard]] LetterView word(Index level) const;
  Index insert(std::uint32_t key, Index level);
  [[nodiscard]] bool has_odd_run(LetterView text, Index own) const;

  Vector<char32_t> letters_;  // of the first levels, folded and end to end
  Vector<Index> starts_;
  Vector<std::uint8_t> is_counted_;  // whether its runs are
  Vector<Slot> slots_;               // a hash table that is at most half full
  Vector<std::uint8_t> runs_;  // by hash, whether a run of three letters occurs 0, 1 or more times
};

}  // namespace pdr
