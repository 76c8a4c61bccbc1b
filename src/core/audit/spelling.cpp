// A rare value that is like a commoner one is either a slip or a sound value that lies close by
// chance. The column's settled values show how often sound ones lie so close, and its rare values
// that are like no other show how many sound ones are so rare. Their product is the number of
// suspects to expect by chance, and the odds of a slip are the suspects found to that number.
#include "core/audit/spelling.hpp"

namespace pdr {
namespace {

bool is_same_name(Likeness likeness) { return likeness <= Likeness::legal_form; }

}  // namespace

Spelling::Spelling(const Levels& levels, const Vocabulary& vocabulary) {
  constexpr std::size_t kMostSearches = 4096;
  const std::size_t step = 1 + levels.size() / kMostSearches;
  const auto weight = static_cast<double>(step);
  std::array<double, kLikenesses> close{};
  double settled = 0;
  double unsuspected = 0;
  for (std::size_t level = 0; level < levels.size(); level += step) {
    poll();
    const Index count = levels.count(level);
    const Vocabulary::Match match = vocabulary.match(levels, levels.text(level), level);
    const auto likeness = static_cast<std::size_t>(match.likeness);
    if (match.likeness == Likeness::none) {
      loners_[std::bit_width(count)] += weight;
    } else if (count >= kSettledRows && levels.count(match.level) < kRowsPerSlip * count) {
      close[likeness] += weight;
    } else {
      suspects_[likeness] += weight;
      continue;
    }
    unsuspected += weight;
    if (count >= kSettledRows) settled += weight;
  }
  for (std::size_t level = 0; level < levels.size(); ++level) rows_ += levels.count(level);
  mean_count_ = rows_ / std::max(1.0, unsuspected);

  for (std::size_t i = 0; i < kLikenesses; ++i) {
    const auto likeness = static_cast<Likeness>(i);
    // A settled value is compared only with commoner ones of about its count, and a rare one with
    // all.
    const double seen = std::min(1.0, 3 * close[i] / std::max(1.0, settled));
    // A few names that are often written two ways do not show that case tells names apart.
    const bool is_excused = is_same_name(likeness) && (close[i] < 4 || seen < 0.2);
    sound_shares_[i] = usual_share(likeness) + (is_excused ? 0 : seen);
  }
}

Suspicion Spelling::judge(const Levels& levels, const Vocabulary::Match& match, Index count) const {
  if (match.likeness == Likeness::none || levels.count(match.level) <= count) return {};
  const auto likeness = static_cast<std::size_t>(match.likeness);
  const double share = sound_shares_[likeness];
  const double suspects = std::max(1.0, suspects_[likeness]);
  const double sound = 0.5 + loners_[std::bit_width(count)] + share * suspects;

  // Slips come with the rows of their source, and only a busy source makes the same one twice. The
  // root and the limit allow for sound values, which also gather round common ones.
  const double source = levels.count(match.level);
  const double traffic = std::min(std::sqrt(source / mean_count_), 4.0 * count);
  const double rarity = std::min(1.0, source / (4.0 * count));
  const double odds = suspects / (sound * share) * traffic * rarity * rarity / count;
  return {odds, std::max<double>(suspects, count) / rows_};
}

void Spelling::check() const {
  const auto is_share = [](double share) { return share >= 1e-9 && share <= 2; };
  require_stored(std::ranges::all_of(sound_shares_, is_share) &&
                     std::ranges::all_of(suspects_, is_amount) &&
                     std::ranges::all_of(loners_, is_amount) && is_amount(rows_ - 1) &&
                     is_amount(mean_count_) && mean_count_ >= 1e-9,
                 "a count of spellings is out of range");
}

}  // namespace pdr
