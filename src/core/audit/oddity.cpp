// Rarity alone scores a value by the share of rows that are as rare, which never makes a likely
// error. Each further kind of evidence gives odds of its own, and the highest score counts.
#include "core/audit/oddity.hpp"

#include "core/audit/reading.hpp"

namespace pdr {
namespace {

// Among codes of two letters, "NA" is Namibia or North America.
bool is_nothing(const Levels& levels, std::string_view text) {
  const bool may_be_code = text == "NA" && levels.size() >= 2 && levels.text(0).size() == 2 &&
                           levels.text(1).size() == 2;
  return !may_be_code && means_nothing(text);
}

}  // namespace

Oddities::Oddities(const ColumnSpec& spec, const Levels& levels, double table_rows)
    : table_rows_(table_rows) {
  if (spec.type == ColumnType::label) return;
  spelling_.emplace(levels, vocabulary(levels));
  habits_ = Habit::all_of(levels, [&](Index level) { return is_slip(levels, level); });
  for (Index level = 0; level < levels.size(); poll_at(++level)) {
    if (is_nothing(levels, levels.text(level))) nothings_ += levels.count(level);
  }
  learn_closed_set(levels);
}

// The set ends at the last steep fall in the counts. One common value is a flag's default, not a
// set.
void Oddities::learn_closed_set(const Levels& levels) {
  constexpr std::size_t kMostMembers = 64;
  constexpr std::size_t kMostStrangers = 1024;
  constexpr double kSteep = 20;
  Index members = 0;
  for (Index size = 2; size <= std::min(levels.size(), kMostMembers); ++size) {
    const Index next = size < levels.size() ? levels.count(size) : 1;
    if (levels.count(size - 1) >= kSteep * next) members = size;
  }
  if (members == 0 || levels.size() > members + kMostStrangers) return;
  closed_count_ = levels.count(members - 1);
  for (Index level = members; level < levels.size(); ++level) {
    if (!is_slip(levels, level)) strangers_ += levels.count(level);
  }
}

bool Oddities::is_slip(const Levels& levels, Index level) {
  poll();
  const std::string_view text = levels.text(level);
  if (is_nothing(levels, text)) return true;
  const Vocabulary::Match match = vocabulary(levels).match(levels, text, level);
  return spelling_ && spelling_->judge(levels, match, levels.count(level)).odds >= kOddsToSuggest;
}

const Vocabulary& Oddities::vocabulary(const Levels& levels) {
  return vocabulary_ ? *vocabulary_ : vocabulary_.emplace(levels);
}

Oddity Oddities::meet(const Levels& levels, Index level, std::string_view text) {
  if (levels.size() == 0) return {};
  if (known_.empty()) {
    as_rare_.resize(levels.size());
    Index rows = 0;
    for (std::size_t i = levels.size(); i-- > 0;) as_rare_[i] = rows += levels.count(i);
    for (std::size_t i = 1; i < levels.size(); ++i) {
      if (levels.count(i) == levels.count(i - 1)) as_rare_[i] = as_rare_[i - 1];
    }
    known_.assign(levels.size(), {.score = -1});
  }
  if (level >= levels.size()) return judge(levels, kNewLevel, text);
  return known_[level] = judge(levels, level, levels.text(level));
}

Oddity Oddities::judge(const Levels& levels, Index level, std::string_view text) {
  // A value that the sample missed is as ordinary as those that it saw once.
  const Index count = level == kNewLevel ? 1 : levels.count(level);
  const Index singles = levels.count(levels.size() - 1) == 1 ? as_rare_.back() : 1;
  const double rows = as_rare_[0];
  Oddity oddity{Suspicion{1.0 / (level == kNewLevel ? singles : as_rare_[level])}.score(rows)};
  if (!spelling_) return oddity;
  const auto consider = [&](const Oddity& other) {
    if (other.score > oddity.score) oddity = other;
  };

  if (is_nothing(levels, text)) {
    const double share = std::max(1.0, nothings_) / rows;
    const Suspicion suspicion{odds_against_breach(share, 0.02), share};
    consider({suspicion.score(table_rows_), kNewLevel, Ground::nothing});
    return oddity;
  }
  // Only the sample vouches for the set, and a larger table may have more members.
  if (count < closed_count_) {
    const double strangers = std::max<double>(strangers_, count);
    const Suspicion suspicion{closed_count_ / (2 * strangers), strangers / rows};
    consider({suspicion.score(rows), kNewLevel, Ground::stranger});
  }
  for (const Habit& habit : habits_) {
    const Ground ground =
        habit.aspect() == Habit::Aspect::capitals ? Ground::lower_case : Ground::shape;
    consider({habit.judge(text, count).score(table_rows_), habit.example(), ground});
  }

  // Of all these, a value that was probably meant tells a curator most.
  const Vocabulary::Match match = vocabulary(levels).match(levels, text, level);
  const Suspicion suspicion = spelling_->judge(levels, match, count);
  const bool is_probable = suspicion.odds >= kOddsToSuggest;
  const Oddity variant{std::max(oddity.score, suspicion.score(table_rows_)), match.level,
                       Ground::variant, match.is_clear, is_typo(match.likeness)};
  return is_probable || variant.score > oddity.score ? variant : oddity;
}

void Oddities::check(const Levels& levels) const {
  require_stored(is_amount(table_rows_) && is_amount(strangers_) && is_amount(nothings_),
                 "a count of categories is out of range");
  std::uint64_t rows = 0;
  for (Index level = 0; level < levels.size(); poll_at(++level)) {
    require_stored(levels.count(level) > 0, "a category has no rows");
    rows += levels.count(level);
  }
  require_stored(rows <= UINT32_MAX, "its categories have too many rows");
  if (spelling_) spelling_->check();
  for (const Habit& habit : habits_) habit.check(levels);
}

}  // namespace pdr
