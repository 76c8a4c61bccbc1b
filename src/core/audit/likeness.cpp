#include "core/audit/likeness.hpp"

#include <algorithm>
#include <utility>

namespace pdr {
namespace {

// Marks in "1.5", "-1" and "A-" carry meaning. Those in "St. Mary's" and "A-320" do not.
Letters without_punctuation(LetterView text) {
  Letters kept;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char32_t c = text[i];
    bool joins = false;
    if (i > 0 && (c == ' ' || c == '-' || c == '_' || c == '.' || c == ',' || c == '\'')) {
      joins = i + 1 == text.size() ? c == '.' || c == ','
                                   : !is_numeral(text[i - 1]) || !is_numeral(text[i + 1]);
    }
    if (!joins) kept.add(c);
  }
  return kept;
}

struct Company {
  LetterView name;
  LetterView form;  // abbreviated, or empty
};

// "Co" and "SA" are left out, since after a name they are as often a state.
Company company_of(LetterView text) {
  using Spellings = std::pair<LetterView, LetterView>;
  constexpr auto kForms = std::to_array<Spellings>({{U"ltd", U"limited"},
                                                    {U"inc", U"incorporated"},
                                                    {U"corp", U"corporation"},
                                                    {U"llc", U"l.l.c"},
                                                    {U"plc", U"p.l.c"},
                                                    {U"gmbh", U"g.m.b.h"}});
  const std::size_t space = text.rfind(' ');
  if (space == LetterView::npos) return {text, {}};
  LetterView word = text.substr(space + 1);
  if (word.ends_with('.')) word.remove_suffix(1);
  for (const auto& [brief, full] : kForms) {
    if (word == brief || word == full) return {text.substr(0, space), brief};
  }
  return {text, {}};
}

// "Acme Ltd" and "Acme GmbH" are two companies.
Likeness likeness_of_names(LetterView a, LetterView b) {
  const LetterView form = company_of(a).form;
  const LetterView other = company_of(b).form;
  if (form == other) return Likeness::same_letters;
  return form.empty() || other.empty() ? Likeness::legal_form : Likeness::sibling;
}

bool differ_only_in_digits(LetterView a, LetterView b) {
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    while (!a.empty() && is_numeral(a[0])) a.remove_prefix(1);
    while (!b.empty() && is_numeral(b[0])) b.remove_prefix(1);
    if (a.empty() || b.empty() || a[0] != b[0]) return a.empty() && b.empty();
  }
}

// Whether so many insertions, deletions and substitutions suffice. Only the cells of Levenshtein's
// table within `most` of its diagonal can matter.
bool within_edits(LetterView a, LetterView b, std::size_t most) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > most) return false;
  std::array<std::size_t, Letters::kMost + 1> costs;
  for (std::size_t j = 0; j <= b.size(); ++j) costs[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::size_t edge = i > most ? i - most - 1 : 0;
    std::size_t diagonal = std::exchange(costs[edge], i);
    std::size_t least = i;
    for (std::size_t j = edge + 1; j <= std::min(b.size(), i + most); ++j) {
      const std::size_t cost =
          std::min({diagonal + (a[i - 1] != b[j - 1]), costs[j] + 1, costs[j - 1] + 1});
      diagonal = std::exchange(costs[j], cost);
      least = std::min(least, cost);
    }
    if (least > most) return false;
  }
  return costs[b.size()] <= most;
}

// The whole words of a text that a part of it touches.
LetterView words_around(LetterView text, std::size_t start, std::size_t end) {
  while (start > 0 && is_in_word(text[start - 1])) --start;
  while (end < text.size() && is_in_word(text[end])) ++end;
  return text.substr(start, end - start);
}

// In Chinese, Japanese and Korean, one character is a syllable or a word.
bool is_syllable(char32_t c) { return c >= 0x2E80 && c < 0xD800; }

}  // namespace

double usual_share(Likeness likeness) {
  constexpr std::array<double, kLikenesses> kShares = {1e-6, 1e-6, 1e-3, 2e-3, 2e-3,
                                                       5e-3, 0.02, 0.02, 0.05, 0.5};
  return kShares[static_cast<std::size_t>(likeness)];
}

Letters bare_name(LetterView text) { return without_punctuation(company_of(text).name); }

Likeness likeness_of(LetterView text, LetterView model) {
  if (text.empty() || model.empty()) return Likeness::none;
  if (text == model) return Likeness::same_letters;

  // What the text has in place of what, between the start and the end that they share.
  const std::size_t start = std::ranges::mismatch(text, model).in1 - text.begin();
  LetterView put = text.substr(start);
  LetterView lost = model.substr(start);
  while (!put.empty() && !lost.empty() && put.back() == lost.back()) {
    put.remove_suffix(1);
    lost.remove_suffix(1);
  }
  const bool is_swap =
      put.size() == 2 && lost.size() == 2 && put[0] == lost[1] && put[1] == lost[0];
  const bool is_one_edit = is_swap || (put.size() <= 1 && lost.size() <= 1);
  const bool is_renumbered = differ_only_in_digits(put, lost);

  if (!is_renumbered && bare_name(text).view() == bare_name(model).view()) {
    return likeness_of_names(text, model);
  }
  // Another word in a long text is not a misspelling of it.
  constexpr std::size_t kMostEdits = 16;
  const LetterView word = words_around(model, start, start + lost.size());
  const std::size_t most = std::min({(model.size() + 2) / 4, word.size() / 3 + 1, kMostEdits});
  if (!is_one_edit && (most < 2 || !within_edits(put, lost, most))) return Likeness::none;

  const bool has_digits = std::ranges::any_of(word, is_numeral);
  if (word.size() <= 2 || (is_renumbered && has_digits) || std::ranges::any_of(word, is_syllable)) {
    return Likeness::sibling;
  }
  if (!is_one_edit) return Likeness::several_edits;
  if (has_digits) return Likeness::code;
  if (word.size() == 3) return Likeness::tiny_word;
  if (word.size() < 6) return is_swap ? Likeness::odd_short_typo : Likeness::short_typo;
  return is_swap ? Likeness::odd_typo : Likeness::typo;
}

}  // namespace pdr
