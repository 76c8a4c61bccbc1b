#pragma once

#include <functional>

#include "core/audit/levels.hpp"
#include "core/audit/suspicion.hpp"

namespace pdr {

// A way in which nearly all of a column's values are written.
class Habit {
 public:
  enum class Aspect : std::uint8_t {
    capitals,  // whether there are any
    outline,   // the order of words, numbers and marks
    format,    // the same, and their lengths
    kCount,
  };

  // is_slip(level) says whether something else already explains a level as an error.
  static Vector<Habit> all_of(const Levels& levels, const std::function<bool(Index)>& is_slip);

  [[nodiscard]] Aspect aspect() const { return aspect_; }
  [[nodiscard]] Index example() const { return example_; }

  // Of a text that so many rows of the sample have.
  [[nodiscard]] Suspicion judge(std::string_view text, Index count) const;

  void members(auto& archive) { archive(aspect_, shape_, example_, odds_, share_); }
  void check(const Levels& levels) const;

 private:
  bool learn(const Levels& levels, const std::function<bool(Index)>& is_slip);

  Aspect aspect_ = Aspect::capitals;
  HostString shape_;
  Index example_ = 0;  // the commonest level that keeps it
  double odds_ = 0;    // against a lone value that does not
  double share_ = 0;   // of the rows that do not
};

}  // namespace pdr
