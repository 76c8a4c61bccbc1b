// How one text differs from another.
#pragma once

#include <cstdint>

#include "core/audit/letters.hpp"

namespace pdr {

enum class Likeness : std::uint8_t {
  same_letters,    // but for case, spacing and punctuation
  legal_form,      // "Acme Ltd" and "Acme"
  odd_typo,        // a typo that swaps two letters, or makes a run of letters new to the column
  typo,            // one edit in a word of six letters or more
  odd_short_typo,  // the same two, in a word of four or five
  short_typo,
  tiny_word,      // one edit in a word of three
  code,           // one edit in a word with digits
  several_edits,  // to at most a quarter of the text
  sibling,        // only a number or a mark differs, as in "3br" and "4br" or "type A" and "type B"
  none,
};

constexpr std::size_t kLikenesses = static_cast<std::size_t>(Likeness::none);

constexpr bool is_typo(Likeness likeness) {
  return likeness >= Likeness::odd_typo && likeness <= Likeness::short_typo;
}

// The share of sound values that are so like another, before the column itself has been seen.
double usual_share(Likeness likeness);

// These take folded letters.

// Without spacing, punctuation or a company's legal form.
Letters bare_name(LetterView text);

// It knows no column, so only a swap is odd.
Likeness likeness_of(LetterView text, LetterView model);

}  // namespace pdr
