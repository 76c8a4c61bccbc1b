// Two texts that are one edit apart become equal when each loses at most one letter. So each value
// is filed under the hashes of itself less each letter in turn, and of its bare name, and a search
// takes time in proportion to the text's length, however many values there are. Texts that are
// further apart are sought only in a small vocabulary, as in a large one they mean little.
#include "core/audit/vocabulary.hpp"

#include "core/audit/reading.hpp"

namespace pdr {
namespace {

constexpr std::size_t kMostWords = 8192;
constexpr std::size_t kLongestFiled = 64;
constexpr std::size_t kMostPerKey = 3;  // the commonest are the likeliest sources of a slip
constexpr std::size_t kSmallVocabulary = 1024;
constexpr std::size_t kMostScanned = 64;
constexpr int kRunBits = 16;
constexpr std::uint64_t kBase = 0x9E37'79B9'7F4A'7C15;

std::uint64_t hash_of(LetterView text) {
  std::uint64_t hash = 0;
  for (const char32_t c : text) hash = hash * kBase + c;
  return hash;
}

std::uint32_t key_of(std::uint64_t hash) { return (hash ^ hash >> 29) * kBase >> 32; }

void for_each_key(LetterView text, const auto& visit) {
  const std::uint64_t whole = hash_of(text);
  visit(key_of(whole));
  const std::uint64_t bare = hash_of(bare_name(text).view());
  if (bare != whole) visit(key_of(bare));
  if (text.size() > kLongestFiled) return;
  // Moving the gap one place to the right changes one term of the polynomial.
  std::array<std::uint64_t, kLongestFiled> powers;
  powers[0] = 1;
  for (std::size_t i = 1; i < text.size(); ++i) powers[i] = powers[i - 1] * kBase;
  std::uint64_t hash = hash_of(text.substr(1));
  visit(key_of(hash));
  for (std::size_t gap = 1; gap < text.size(); ++gap) {
    if (text[gap - 1] == text[gap]) continue;
    hash += (std::uint64_t{text[gap - 1]} - text[gap]) * powers[text.size() - 1 - gap];
    visit(key_of(hash));
  }
}

// A text begins and ends with a space here, so that its first and last letters count too.
void for_each_run(LetterView text, const auto& visit) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::array run = {i > 0 ? text[i - 1] : U' ', text[i],
                            i + 1 < text.size() ? text[i + 1] : U' '};
    visit(key_of(hash_of({run.data(), run.size()})) >> (32 - kRunBits));
  }
}

}  // namespace

Vocabulary::Vocabulary(const Levels& levels) : starts_(1, 0), runs_(1 << kRunBits, 0) {
  std::size_t keys = 1;
  for (Index level = 0; level < std::min(levels.size(), kMostWords); ++level) {
    if (levels.count(level) < 2) break;
    const std::string_view text = levels.text(level);
    const Letters folded = Letters::folded(means_nothing(text) ? "" : text);
    letters_.insert(letters_.end(), folded.view().begin(), folded.view().end());
    starts_.push_back(letters_.size());
    keys += std::min(folded.view().size(), kLongestFiled) + 2;
  }
  is_counted_.assign(starts_.size() - 1, 0);
  slots_.assign(std::bit_ceil(2 * keys), {0, kNewLevel});
  for (Index level = 0; level + 1 < starts_.size(); ++level) {
    poll();
    if (word(level).empty()) continue;
    Index commonest = level;
    for_each_key(word(level),
                 [&](std::uint32_t key) { commonest = std::min(commonest, insert(key, level)); });
    // A repeated slip must not make its run of letters look usual.
    if (levels.count(commonest) >= kRowsPerSlip * levels.count(level)) continue;
    is_counted_[level] = 1;
    for_each_run(word(level), [&](std::uint32_t run) { runs_[run] += runs_[run] < 2; });
  }
}

LetterView Vocabulary::word(Index level) const {
  return {letters_.data() + starts_[level], starts_[level + 1] - starts_[level]};
}

// Returns the commonest level with that key.
Index Vocabulary::insert(std::uint32_t key, Index level) {
  Index commonest = level;
  for (std::size_t place = key, filed = 0; filed < kMostPerKey; ++place) {
    Slot& slot = slots_[place & (slots_.size() - 1)];
    if (slot.level == kNewLevel) {
      slot = {key, level};
      break;
    }
    if (slot.key != key) continue;
    ++filed;
    commonest = std::min(commonest, slot.level);
  }
  return commonest;
}

bool Vocabulary::has_odd_run(LetterView text, Index own) const {
  const bool is_counted = own < is_counted_.size() && is_counted_[own] != 0;
  bool found = false;
  for_each_run(text, [&](std::uint32_t run) { found |= runs_[run] <= int{is_counted}; });
  return found;
}

Vocabulary::Match Vocabulary::match(const Levels& levels, std::string_view text, Index own) const {
  const Letters letters = Letters::folded(text);
  const LetterView folded = letters.view();
  Match best;
  if (folded.empty()) return best;

  // A value explains the text better the commoner it is, and the less their likeness is chance.
  double best_weight = 0;
  double next_weight = 0;
  const auto consider = [&](Index level) {
    if (level >= own || level == best.level) return;
    const Likeness likeness = likeness_of(folded, word(level));
    if (likeness == Likeness::none) return;
    // A text with a sibling is one of a family, and so lies a few edits from its cousins too.
    const double share = likeness == Likeness::several_edits ? 100 : usual_share(likeness);
    double weight = levels.count(level) / share;
    if (weight > best_weight) {
      best = {likeness, level};
      std::swap(weight, best_weight);
    }
    next_weight = std::max(next_weight, weight);
  };
  for_each_key(folded, [&](std::uint32_t key) {
    for (std::size_t place = key;; ++place) {
      const Slot& slot = slots_[place & (slots_.size() - 1)];
      if (slot.level == kNewLevel) break;
      if (slot.key == key) consider(slot.level);
    }
  });
  if ((best.likeness == Likeness::none || best.likeness == Likeness::several_edits) &&
      levels.size() <= kSmallVocabulary) {
    poll();
    for (Index level = 0; level < std::min(starts_.size() - 1, kMostScanned); ++level) {
      consider(level);
    }
  }
  best.is_clear = best_weight > 5 * next_weight;
  if (is_typo(best.likeness) && has_odd_run(folded, own)) {
    best.likeness = best.likeness <= Likeness::typo ? Likeness::odd_typo : Likeness::odd_short_typo;
  }
  return best;
}

}  // namespace pdr
