// What the parts of a Predictor share while they learn.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/audit/features.hpp"
#include "core/audit/kernels.hpp"

namespace pdr {

// The columns of some rows, as predictors.
struct Inputs {
  std::span<const Features> features;
  const LevelTable& levels;
};

// A part's share of a prediction, for each row.
struct Outputs {
  std::span<float> means;   // it adds to these
  std::span<float> doubts;  // and to these variances, where it lacks what it needs
};

// The rows that have the target, in random order, and what is left to explain in each.
struct Training {
  Inputs inputs;
  std::span<const Index> candidates;  // the columns that may predict
  std::span<const Index> rows;
  std::span<const float> residuals;  // one for each of `rows`, as are the weights
  std::span<const float> weights;    // below 1 where a prediction is in doubt
  float least_scale;                 // no residual below this matters

  [[nodiscard]] Training first(std::size_t most) const {
    const std::size_t size = std::min(most, rows.size());
    return {inputs,     candidates, rows.first(size), residuals.first(size), weights.first(size),
            least_scale};
  }
};

// How much of a prediction rests on a column, as a standard deviation.
struct Reliance {
  Index column;
  float size;
  void members(auto& archive) { archive(column, size); }
};

inline void add_doubts(std::span<const Reliance> reliances, Inputs inputs,
                       std::span<float> doubts) {
  for (const auto [column, size] : reliances) {
    audit_kernels::add_squares(inputs.features[column].strains, size, doubts.data());
  }
}

// It reorders the numbers, of which there is at least one.
inline float select_quantile(std::span<float> numbers, double p) {
  const auto place = numbers.begin() + std::lround(p * static_cast<double>(numbers.size() - 1));
  std::nth_element(numbers.begin(), place, numbers.end());
  return *place;
}

// The size that this share of the residuals stay within, from the first thousand or so.
inline float usual_size(std::span<const float> residuals, double share = 0.68) {
  if (residuals.empty()) return 0;
  std::array<float, 1024> sizes;
  const std::size_t count = std::min(sizes.size(), residuals.size());
  for (std::size_t i = 0; i < count; ++i) sizes[i] = std::abs(residuals[i]);
  return select_quantile({sizes.data(), count}, share);
}

}  // namespace pdr
