// The rows are grouped by the determinant, and each group's commonest level is its usual one. A
// group in which a second level has a fair share is mixed, and expects nothing. In the others an
// exception is suspect as far as the dependency is a law: exceptions must be rare in all groups and
// in its own, and mixed groups too few to leave such lone exceptions by chance.
#include "core/audit/dependency.hpp"

#include <utility>

namespace pdr {
namespace {

// Where this share of rows break a dependency, an exception is as likely sound as wrong.
constexpr double kTolerated = 0.05;

struct Vote {
  Index winner = kNewLevel;
  Index first = 0;  // the winner's rows
  Index second = 0;
  Index rows = 0;

  [[nodiscard]] bool is_mixed() const { return second >= 2 && second >= 0.15 * rows; }
  // The rows that the group's other rows would guess wrong.
  [[nodiscard]] Index misses() const { return first == second ? rows : rows - first; }
};

// For each group, of its rows where both columns have a level.
Vector<Vote> votes_of(std::span<const Index> groups, std::span<const Index> levels,
                      std::size_t level_count) {
  const auto for_each_row = [&](const auto& visit) {
    poll();
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (groups[row] < kNewLevel && levels[row] < level_count) visit(groups[row], levels[row]);
    }
  };
  Vector<Vote> votes;
  for_each_row([&](Index group, Index /*level*/) {
    if (group >= votes.size()) votes.resize(group + 1);
    ++votes[group].rows;
  });
  Vector<Index> starts(votes.size());
  Index end = 0;
  for (std::size_t group = 0; group < votes.size(); ++group)
    starts[group] = end += votes[group].rows;
  Vector<Index> grouped(end);
  for_each_row([&](Index group, Index level) { grouped[--starts[group]] = level; });

  Vector<Index> counts(level_count, 0);
  for (std::size_t group = 0; group < votes.size(); ++group) {
    Vote& vote = votes[group];
    const auto members = std::span(grouped).subspan(starts[group], vote.rows);
    for (const Index level : members) ++counts[level];
    for (const Index level : members) {
      Index count = std::exchange(counts[level], 0);
      if (count > vote.first) {
        vote.winner = level;
        std::swap(count, vote.first);
      }
      vote.second = std::max(vote.second, count);
    }
  }
  return votes;
}

// Over the groups of more than one row.
struct Totals {
  explicit Totals(std::span<const Vote> votes) {
    for (const Vote& vote : votes) {
      if (vote.rows < 2) continue;
      rows += vote.rows;
      misses += vote.misses();
      if (vote.is_mixed()) {
        ++mixed_groups;
      } else {
        unmixed_rows += vote.rows;
        exceptions += vote.rows - vote.first;
      }
    }
  }

  double rows = 0;
  double misses = 0;
  double mixed_groups = 0;
  double unmixed_rows = 0;
  double exceptions = 0;  // among those
};

// `blind_share` of the rows would be guessed wrong without the determinant. Where that is small,
// few exceptions show little.
double odds_in(const Vote& vote, const Totals& totals, double blind_share) {
  const double exceptions = std::max(1.0, totals.exceptions);
  const double overall = exceptions / totals.unmixed_rows / blind_share;
  // Two unlike exceptions in a group may be two errors. More, or two alike, may be its nature.
  const double own =
      (std::max(0.0, vote.rows - vote.first - 2.0) + std::max(0.0, vote.second - 1.0)) / vote.rows;
  const double unproven = 0.1 / vote.first / vote.first;
  const double odds = odds_against_breach(std::max({overall, own, unproven}), kTolerated);
  // A mixed group of n rows shows just one exception about two times in n.
  const double by_chance = totals.mixed_groups * 2 / vote.rows;
  return 1 / (1 / odds + by_chance / exceptions);
}

}  // namespace

std::optional<Dependency> Dependency::learn(const LevelTable& sample,
                                            std::span<const Levels> levels, Index determinant,
                                            Index dependant) {
  const Levels& values = levels[dependant];
  const Vector<Vote> votes = votes_of(sample[determinant], sample[dependant], values.size());
  const Totals totals(votes);
  if (totals.misses >= 0.3 * totals.rows) return std::nullopt;

  Dependency found;
  found.at_home_.assign(values.size(), 0);
  found.away_.assign(values.size(), 0);
  double known = 0;
  for (std::size_t row = 0; row < sample[dependant].size(); ++row) {
    const Index group = sample[determinant][row];
    const Index level = sample[dependant][row];
    known += level < values.size();
    if (level >= values.size() || group >= votes.size() || votes[group].rows < 2) continue;
    const bool wins = level == votes[group].winner && votes[group].first > votes[group].second;
    ++(wins ? found.at_home_ : found.away_)[level];
  }
  double blind_misses = totals.rows;
  for (std::size_t level = 0; level < values.size(); ++level) {
    blind_misses = std::min(blind_misses, totals.rows - found.at_home_[level] - found.away_[level]);
  }
  constexpr double kFewestSaved = 10;
  const double saved = blind_misses - totals.misses;
  if (saved < std::max(kFewestSaved, 0.3 * blind_misses)) return std::nullopt;

  found.determinant_ = determinant;
  found.dependant_ = dependant;
  found.explained_ = saved / std::max(blind_misses, known - values.count(0));
  found.rows_ = static_cast<Index>(totals.rows);
  found.share_ = totals.exceptions / known;
  for (const Vote& vote : votes) {
    Group& group = found.groups_.emplace_back();
    if (vote.is_mixed() || vote.first < 2 || 2 * vote.first <= vote.rows) continue;
    group = {vote.winner, vote.first, vote.rows,
             static_cast<float>(odds_in(vote, totals, blind_misses / totals.rows))};
  }
  if (levels[determinant].size() == 0) found.distrust_borders();
  return found;
}

// The groups are bins of a number. Where the usual level changes, the true border may lie a few
// rows inside either bin, and beyond the outermost bins anything may begin.
void Dependency::distrust_borders() {
  const Vector<Group> bins = groups_;
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const bool is_inner = i > 0 && i + 1 < bins.size() && bins[i - 1].usual == bins[i].usual &&
                          bins[i + 1].usual == bins[i].usual;
    if (!is_inner) groups_[i] = {};
  }
}

bool Dependency::is_kept(const LevelTable& batch, Index row) const {
  const Group* group = group_of(batch, row);
  return group != nullptr && group->usual == level_at(batch, dependant_, row) &&
         group->agreeing >= kSettledRows;
}

double Dependency::evidence_for(Index group, const LevelTable& batch, Index row) const {
  const Index level = level_at(batch, dependant_, row);
  if (group >= groups_.size() || groups_[group].usual == kNewLevel || level >= away_.size())
    return 0;
  const Group& its = groups_[group];
  const double agreeing = (its.agreeing + 1.0) / (its.rows + 2.0);
  const double anywhere = (1.0 + at_home_[its.usual] + away_[its.usual]) / (rows_ + 2.0);
  return math::log10(level == its.usual ? agreeing / anywhere : (1 - agreeing) / (1 - anywhere));
}

// A level that turns up in all groups alike, such as "refunded", is outside the dependency.
Suspicion Dependency::judge(const Group& group, Index level) const {
  double odds = group.odds;
  if (level < away_.size() && away_[level] > 1) {
    const double away = away_[level];
    odds = std::min(odds, odds_against_breach((away - 1) / (away + at_home_[level]), 0.5));
  }
  return {odds, share_};
}

Suspicion Dependency::judge_slip(const Group& group) const {
  constexpr double kByChance = 0.002;  // that a sound exception is so like the usual level
  return {group.odds / kByChance, share_};
}

void Dependency::check(std::span<const Levels> levels) const {
  require_stored(determinant_ < levels.size() && dependant_ < levels.size(),
                 "a dependency names no column");
  const auto is_sound = [&](const Group& group) {
    return group.usual == kNewLevel ||
           (group.usual < away_.size() && is_amount(group.odds) && group.agreeing <= group.rows &&
            std::uint64_t{at_home_[group.usual]} + away_[group.usual] <= rows_);
  };
  require_stored(away_.size() == levels[dependant_].size() && at_home_.size() == away_.size() &&
                     std::ranges::all_of(groups_, is_sound) && explained_ >= 0 && explained_ <= 1 &&
                     is_amount(share_),
                 "a dependency is out of range");
}

}  // namespace pdr
