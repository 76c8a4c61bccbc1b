// Learning a dependency reads the whole sample, which would be too slow for every pair of columns.
// So each pair first has a trial: does a row differ from the last row of its group less often than
// from the last row of any group? Unrelated columns fail within some dozens of rows, and only the
// most promising few of the others are learnt.
#include "core/audit/dependency_search.hpp"

namespace pdr {

Vector<Dependency> DependencySearch::strongest(Index column, bool is_dependant) {
  const auto pair_with = [&](Index other) {
    return is_dependant ? std::pair(other, column) : std::pair(column, other);
  };
  Vector<std::pair<double, Index>> ranked;
  for (Index other = 0; other < sample_.size(); ++other) {
    if (other == column) continue;
    const auto [determinant, dependant] = pair_with(other);
    if (const double gain = promise(determinant, dependant); gain > 0) {
      ranked.emplace_back(-gain, other);
    }
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), 2 * kMost));

  Vector<Dependency> found;
  for (const auto& candidate : ranked) {
    const auto [determinant, dependant] = pair_with(candidate.second);
    if (auto dependency = Dependency::learn(sample_, levels_, determinant, dependant)) {
      found.push_back(std::move(*dependency));
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Dependency::explained);
  found.resize(std::min(found.size(), kMost));
  return found;
}

// The share of differences that the groups remove, or 0 if they show no dependency.
double DependencySearch::promise(Index determinant, Index dependant) {
  constexpr std::size_t kMostRows = 8192;
  constexpr std::size_t kFirstLook = 16;
  constexpr std::size_t kLastLook = 256;
  // A prime above any sample's size visits each row once, and parts the neighbours of a sorted one.
  constexpr std::size_t kStride = 2'654'435'761;
  const Vector<Index>& groups = sample_[determinant];
  const Vector<Index>& levels = sample_[dependant];
  if (groups.empty() || levels.size() != groups.size() || levels_[dependant].size() < 2) return 0;
  poll();
  ++trial_;

  std::size_t pairs = 0;
  std::size_t within = 0;
  std::size_t across = 0;
  std::size_t look = kFirstLook;
  Index previous = 0;
  const std::size_t step = kStride % groups.size();
  for (std::size_t row = 0, left = std::min(groups.size(), kMostRows); left > 0; --left) {
    row += row + step < groups.size() ? step : step - groups.size();
    const Index group = groups[row];
    const Index level = levels[row];
    if (group >= kNewLevel || level >= kNewLevel) continue;
    if (group >= seen_.size()) seen_.resize(group + 1, {0, 0});
    if (seen_[group].trial == trial_) {
      ++pairs;
      within += level != seen_[group].level;
      across += level != previous;
    }
    seen_[group] = {trial_, level};
    previous = level;
    if (across < look) continue;
    if (look == kLastLook || 8 * within > 7 * across) break;
    look *= 2;
  }
  if (8 * within >= 7 * across || 2 * within > pairs) return 0;
  return static_cast<double>(across - within) / static_cast<double>(across + 2);
}

}  // namespace pdr
