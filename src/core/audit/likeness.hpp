// How one text differs from another.
#pragma once

#include <cstdint>

#include "core/audit/letters.hpp"

namespace pdr {

enum class Likeness : std::uint8_t {
  same_letters,   // but for case, spacing and punctuation
  legal_form,     // "Acme Ltd" and "Acme"
  odd_typo,       // two letters swapped, or a typo that makes a run of letters new to the column
  typo,           // one edit in a word
  short_word,     // one edit in a word of three letters
  code,           // one edit in a word with digits
  several_edits,  // to at most a quarter of the text
  sibling,        // only a number or a mark differs, as in "3br" and "4br" or "type A" and "type B"
  none,
};

constexpr std::size_t kLikenesses = static_cast<std::size_t>(Likeness::none);

// The share of sound values that are so like another, before the column itself has been seen.
double usual_share(Likeness likeness);

// These take folded letters.

// Without spacing, punctuation or a company's legal form.
Letters bare_name(LetterView text);

// It knows no column, so only a swap is an odd_typo.
Likeness likeness_of(LetterView text, LetterView model);

}  // namespace pdr
