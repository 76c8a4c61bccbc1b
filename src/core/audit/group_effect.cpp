#include "core/audit/group_effect.hpp"

#include <numeric>

namespace pdr {
namespace {

constexpr std::size_t kFewestInGroup = 3;  // so that one wrong row is outvoted

std::size_t place_of(Index level, std::size_t levels) {
  return level < levels ? level : levels + (level == kNullLevel ? 0 : 1);
}

// The share of the squares that each row's group mean would remove, were the row left out of it.
double gain_of(std::span<const Index> levels, std::size_t count, const Training& training,
               std::span<const float> clipped) {
  struct Sum {
    float total = 0;
    float weight = 0;
  };
  Vector<Sum> sums(count + 2);
  for (std::size_t i = 0; i < clipped.size(); ++i) {
    Sum& sum = sums[place_of(levels[training.rows[i]], count)];
    sum.total += training.weights[i] * clipped[i];
    sum.weight += training.weights[i];
  }
  double before = 1e-30;
  double after = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(clipped.size(), 4096); ++i) {
    const Sum& sum = sums[place_of(levels[training.rows[i]], count)];
    const float weight = training.weights[i];
    const float others = sum.weight - weight;
    const float left =
        clipped[i] - (others < 1.5F ? 0 : (sum.total - weight * clipped[i]) / (others + 0.5F));
    before += weight * clipped[i] * clipped[i];
    after += weight * left * left;
  }
  return 1 - after / before;
}

}  // namespace

std::optional<GroupEffect> GroupEffect::best(const Training& training,
                                             std::span<const Levels> levels) {
  const float limit = 2 * std::max(usual_size(training.residuals, 0.8), training.least_scale);
  if (usual_size(training.residuals, 0.97) <= training.least_scale) return std::nullopt;
  Vector<float> clipped(training.residuals.size());
  std::ranges::transform(training.residuals, clipped.begin(),
                         [=](float r) { return std::clamp(r, -limit, limit); });
  std::optional<GroupEffect> best;
  double most = std::max(0.03, 16.0 / static_cast<double>(clipped.size()));
  for (const Index column : training.candidates) {
    const std::size_t count = levels[column].size();
    if (count == 0) continue;
    poll();
    const std::size_t rows = std::min(clipped.size(), std::max<std::size_t>(4096, 30 * count));
    const double gain =
        gain_of(training.inputs.levels[column], count, training, std::span(clipped).first(rows));
    if (gain <= most) continue;
    most = gain;
    best.emplace().column_ = column;
  }
  if (best) best->fit(training, levels[best->column_].size());
  return best;
}

void GroupEffect::fit(const Training& training, std::size_t levels) {
  constexpr std::size_t kMostInGroup = 500;
  const std::span<const Index> of_rows = training.inputs.levels[column_];
  Vector<Vector<float>> groups(levels + 2);
  for (std::size_t i = 0; i < training.rows.size(); poll_at(++i)) {
    Vector<float>& group = groups[place_of(of_rows[training.rows[i]], levels)];
    if (training.weights[i] > 0.2F && group.size() < kMostInGroup)
      group.push_back(training.residuals[i]);
  }

  // The spreads within and between the groups, which are both taken over rows.
  effects_.assign(groups.size(), {0, 0});
  Vector<float> within;
  double between = 0;
  double rows = 1e-9;
  for (std::size_t g = 0; g < groups.size(); poll_at(++g)) {
    Vector<float>& group = groups[g];
    if (group.size() < kFewestInGroup) continue;
    const std::array<float, 2> pair = {group[0], group[1]};
    within.push_back((pair[0] - pair[1]) * 0.707F);
    const float median = effects_[g].mean = select_quantile(group, 0.5);
    between += static_cast<double>(group.size()) * median * median;
    rows += static_cast<double>(group.size());
  }
  spread_ = std::max(static_cast<float>(std::sqrt(between / rows)), training.least_scale);
  const float noise = within.empty() ? 0 : 1.25F * usual_size(within);
  const float prior_rows = noise * noise / (spread_ * spread_);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const auto size = static_cast<float>(groups[g].size());
    const float trust = groups[g].size() < kFewestInGroup ? 0 : size / (size + prior_rows);
    effects_[g] = {trust * effects_[g].mean, (1 - trust) * spread_ * spread_};
  }
}

void GroupEffect::predict(Inputs inputs, Outputs outputs) const {
  const std::span<const Index> levels = inputs.levels[column_];
  for (std::size_t i = 0; i < outputs.means.size(); ++i) {
    const Effect& effect = effects_[place_of(levels[i], effects_.size() - 2)];
    outputs.means[i] += effect.mean;
    outputs.doubts[i] += effect.doubt;
  }
}

}  // namespace pdr
