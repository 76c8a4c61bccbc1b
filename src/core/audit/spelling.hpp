#pragma once

#include "core/audit/suspicion.hpp"
#include "core/audit/vocabulary.hpp"

namespace pdr {

// How much it means, in one column, that a value is like a commoner one.
class Spelling {
 public:
  Spelling() = default;
  Spelling(const Levels& levels, const Vocabulary& vocabulary);

  // Of a text that so many rows of the sample have.
  [[nodiscard]] Suspicion judge(const Levels& levels, const Vocabulary::Match& match,
                                Index count) const;

  void members(auto& archive) { archive(sound_shares_, suspects_, loners_, rows_, mean_count_); }
  void check() const;

 private:
  std::array<double, kLikenesses> sound_shares_{};  // of settled values that are so like another
  std::array<double, kLikenesses> suspects_{};      // the other values that are
  std::array<double, 33> loners_{};  // values like no other, by the bits of their count
  double rows_ = 1;
  double mean_count_ = 1;  // of the values that are not suspect
};

}  // namespace pdr
