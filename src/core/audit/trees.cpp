#include "core/audit/trees.hpp"

#include <numeric>
#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr std::size_t kBins = FeatureCoder::kBins;
constexpr std::size_t kLeaves = 1 << Trees::kDepth;
constexpr std::size_t kRowsToGrowOn = 16384;
constexpr std::size_t kMostColumnsForTree = 10;

constexpr float kLargestSize = 4.0F;

float mean_of_sizes(std::span<const float> sizes) {
  float sum = 0;
  for (const float size : sizes) sum += std::min(size, kLargestSize);
  return sum / static_cast<float>(sizes.size());
}

void descend(const std::uint8_t* __restrict bins, std::uint8_t last_bin, std::size_t rows,
             std::uint8_t* __restrict leaves) {
  for (std::size_t i = 0; i < rows; ++i) {
    leaves[i] = static_cast<std::uint8_t>(2 * leaves[i] + (bins[i] > last_bin ? 1 : 0));
  }
}

}  // namespace

class Trees::Grower {
 public:
  Grower(const Training& training, const Settings& settings)
      : training_(training),
        settings_(settings),
        rows_(training.rows.size()),
        residuals_(training.residuals.begin(), training.residuals.end()),
        leaves_(rows_),
        bins_(training.candidates.size(), Vector<std::uint8_t>(rows_)),
        promise_(bins_.size(), HUGE_VALF),
        variances_(bins_.size(), 0.0F) {
    for (std::size_t c = 0; c < bins_.size(); ++c) {
      const Features& features = training.inputs.features[training.candidates[c]];
      for (std::size_t i = 0; i < rows_; ++i) bins_[c][i] = features.bins[training.rows[i]];
    }
  }

  // Each tree chooses its splits on the next stretch of the rows, and its leaves on all of them.
  std::optional<Tree> grow(std::size_t number) {
    const auto stretch = std::size_t{4096};
    const std::size_t size = std::min(rows_, stretch);
    const std::size_t first = number % (rows_ / size) * size;
    const float usual = usual_size(residuals_, 0.8);
    if (usual_size(residuals_, 0.98) <= training_.least_scale) return std::nullopt;
    const float mean_size = settings_.are_sizes ? mean_of_sizes(residuals_) : 0;
    const float limit = 1.5F * std::max(usual, training_.least_scale);
    sums_.resize(size);
    double squares = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const float weight = training_.weights[first + i];
      const float residual = residuals_[first + i];
      const float clipped = settings_.are_sizes ? std::min(residual, kLargestSize) - mean_size
                                                : std::clamp(residual, -limit, limit);
      sums_[i] = {weight * clipped, weight};
      squares += sums_[i].total * sums_[i].total;
    }
    const double weight = std::accumulate(sums_.begin(), sums_.end(), 0.0,
                                          [](double w, Sum s) { return w + s.weight; });
    const auto by_chance = static_cast<float>(squares / weight);

    Tree tree{};
    std::ranges::fill(leaves_, 0);
    std::array<std::pair<std::size_t, float>, kDepth> gains{};
    float explained = 0;
    const Vector<std::size_t> columns = most_promising(number);
    for (std::size_t level = 0; level < kDepth; ++level) {
      poll();
      Choice best{0, UINT8_MAX, 0};
      const auto nodes = static_cast<float>(1 << level);
      for (const std::size_t c : columns) {
        const Choice choice = best_split(c, first, level);
        if (level == 0 || promise_[c] < choice.gain - by_chance * nodes)
          promise_[c] = choice.gain - by_chance * nodes;
        if (choice.gain > best.gain) best = choice;
      }
      // The best of many splits gains this much from noise alone.
      const float gain = best.gain - by_chance * (nodes + 3.5F * std::sqrt(2 * nodes) + 10.0F);
      if (gain <= 0) best.last_bin = UINT8_MAX;
      if (gain <= 0 && level == 0) return std::nullopt;
      if (gain > 0) gains[level] = {best.candidate, gain};
      explained += gains[level].second;
      tree.splits[level] = {training_.candidates[gain > 0 ? best.candidate : gains[0].first],
                            best.last_bin};
      descend(bins_[best.candidate].data(), best.last_bin, rows_, leaves_.data());
    }
    if (explained < 0.004 * squares) return std::nullopt;
    const float variance = add_to_leaves(tree);
    // A small group's scatter is too faint a signal to win a second tree.
    if (settings_.are_sizes) add_to_leaves(tree);
    for (const auto& [c, gain] : gains) variances_[c] += std::sqrt(variance * gain / explained);
    return tree;
  }

  [[nodiscard]] Vector<Reliance> reliances() const {
    Vector<Reliance> all;
    for (std::size_t c = 0; c < variances_.size(); ++c) {
      if (variances_[c] > 0) all.push_back({training_.candidates[c], 0.6F * variances_[c]});
    }
    return all;
  }

 private:
  struct Sum {
    float total;
    float weight;
  };

  struct Choice {
    std::size_t candidate;
    std::uint8_t last_bin;
    float gain;
  };

  // All candidates for the first tree. After that the best so far, and two others in turn.
  [[nodiscard]] Vector<std::size_t> most_promising(std::size_t number) const {
    Vector<std::size_t> order(bins_.size());
    std::iota(order.begin(), order.end(), 0);
    if (number == 0 || order.size() <= kMostColumnsForTree) return order;
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t c) { return promise_[c]; });
    const auto rest = order.begin() + kMostColumnsForTree - 2;
    std::rotate(rest, rest + static_cast<std::ptrdiff_t>(2 * number) % (order.end() - rest),
                order.end());
    order.resize(kMostColumnsForTree);
    return order;
  }

  Choice best_split(std::size_t candidate, std::size_t first, std::size_t level) {
    const std::size_t nodes = std::size_t{1} << level;
    std::array<Sum, kBins * kLeaves / 2> histogram;
    std::fill_n(histogram.begin(), kBins * nodes, Sum{0, 0});
    const std::uint8_t* bins = &bins_[candidate][first];
    const std::uint8_t* leaves = &leaves_[first];
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      Sum& sum = histogram[leaves[i] * kBins + bins[i]];
      sum = {sum.total + sums_[i].total, sum.weight + sums_[i].weight};
    }
    const float prior = settings_.fewest_in_leaf;
    std::array<float, kBins> gains{};
    for (std::size_t node = 0; node < nodes; ++node) {
      std::array<float, kBins> totals;
      std::array<float, kBins> weights;
      Sum all{0, 0};
      for (std::size_t bin = 0; bin < kBins; ++bin) {
        totals[bin] = all.total += histogram[node * kBins + bin].total;
        weights[bin] = all.weight += histogram[node * kBins + bin].weight;
      }
      if (all.weight == 0) continue;
      const float unsplit = all.total * all.total / (all.weight + prior);
      for (std::size_t bin = 0; bin < kBins; ++bin) {
        const float above = all.total - totals[bin];
        gains[bin] += totals[bin] * totals[bin] / (weights[bin] + prior) +
                      above * above / (all.weight - weights[bin] + prior) - unsplit;
      }
    }
    const auto best = std::ranges::max_element(gains);
    return {candidate, static_cast<std::uint8_t>(best - gains.begin()), *best};
  }

  // Returns the mean square of what the tree adds.
  float add_to_leaves(Tree& tree) {
    constexpr std::size_t kMostInLeaf = 255;
    members_.resize(kLeaves * (kMostInLeaf + 1));
    std::array<std::size_t, kLeaves> counts{};
    for (std::size_t i = 0; i < rows_; ++i) {
      std::size_t& count = counts[leaves_[i]];
      members_[leaves_[i] * (kMostInLeaf + 1) + std::min(count, kMostInLeaf)] = residuals_[i];
      ++count;
    }
    float squares = 0;
    std::array<float, kLeaves> steps{};
    for (std::size_t leaf = 0; leaf < kLeaves; ++leaf) {
      const auto count = static_cast<float>(counts[leaf]);
      if (count < settings_.fewest_in_leaf) continue;
      const std::span members(&members_[leaf * (kMostInLeaf + 1)],
                              std::min(counts[leaf], kMostInLeaf));
      const float middle =
          settings_.are_sizes
              ? static_cast<float>(math::log(mean_of_sizes(members)))
              : (select_quantile(members, 0.35) + select_quantile(members, 0.65)) / 2;
      steps[leaf] = settings_.rate * middle * count / (count + settings_.fewest_in_leaf);
      tree.leaves[leaf] += steps[leaf];
      squares += count * steps[leaf] * steps[leaf];
    }
    if (settings_.are_sizes) {
      std::array<float, kLeaves> factors;
      std::ranges::transform(steps, factors.begin(),
                             [](float x) { return static_cast<float>(math::exp(-x)); });
      for (std::size_t i = 0; i < rows_; ++i) residuals_[i] *= factors[leaves_[i]];
    } else {
      for (std::size_t i = 0; i < rows_; ++i) residuals_[i] -= steps[leaves_[i]];
    }
    return squares / static_cast<float>(rows_);
  }

  Training training_;
  Settings settings_;
  std::size_t rows_;
  Vector<float> residuals_;
  Vector<std::uint8_t> leaves_;        // of each row, in the tree so far
  Vector<Vector<std::uint8_t>> bins_;  // of each candidate
  Vector<float> promise_;              // its best gain in the last tree that tried it
  Vector<float> variances_;
  Vector<Sum> sums_;
  Vector<float> members_;
};

Trees::Trees(const Training& training, const Settings& settings) {
  if (training.candidates.empty()) return;
  Grower grower(training.first(kRowsToGrowOn), settings);
  for (std::size_t number = 0; number < settings.most_trees; ++number) {
    const std::optional<Tree> tree = grower.grow(number);
    if (!tree) break;
    trees_.push_back(*tree);
  }
  reliances_ = grower.reliances();
}

void Trees::predict(Inputs inputs, std::span<float> means) const {
  constexpr std::size_t kAtOnce = 512;
  std::array<std::uint8_t, kAtOnce> leaves;
  for (std::size_t first = 0; first < means.size(); first += kAtOnce) {
    const std::size_t rows = std::min(kAtOnce, means.size() - first);
    for (const Tree& tree : trees_) {
      std::fill_n(leaves.begin(), rows, 0);
      for (const Split& split : tree.splits) {
        descend(&inputs.features[split.column].bins[first], split.last_bin, rows, leaves.data());
      }
      for (std::size_t i = 0; i < rows; ++i) means[first + i] += tree.leaves[leaves[i]];
    }
    if (first > 0) poll();
  }
}

}  // namespace pdr
