// What the rest of its row says that a number should be, and how surely.
//
// The mean is a Linear regression, GroupEffects and Trees, in whichever Form of the target they
// fit best. More trees then learn the size of the residuals. A residual over that size is scored
// by a Tail on each side.
#pragma once

#include "core/audit/column_law.hpp"
#include "core/audit/group_effect.hpp"
#include "core/audit/linear.hpp"
#include "core/audit/trees.hpp"

namespace pdr {

// For each row of a batch, in the target's transformed units.
struct Predictions {
  Vector<float> means;
  Vector<float> scales;
  Vector<float> deviations;  // of the values, in scales; 0 where a value is NaN
  Vector<float> targets;     // the values
  Vector<float> roundings;   // what their rounding adds to the scales
};

class Predictor {
 public:
  struct Lesson {
    Inputs inputs;
    std::span<const FeatureCoder> coders;  // of all columns, as are the levels
    std::span<const Levels> levels;
    std::span<const Index> candidates;
    Index target;
    Doubles values;  // NaN where there is nothing to learn
    double step;     // that they were rounded to
  };

  // Empty where the other columns say nothing of the target.
  static std::optional<Predictor> learn(const Lesson& lesson);

  void predict(Inputs inputs, Doubles values, Predictions& predictions,
               Vector<double>& scratch) const;

  // The law of the deviations. The second is drawn on from the inner 98% alone. Further out, errors
  // lengthen a tail, so it is the better guide to which of two cells is the more suspect.
  [[nodiscard]] const Tails& tails() const { return tails_; }
  [[nodiscard]] const Tails& inner_tails() const { return inner_tails_; }
  // Whether most rows with about this value are far from their prediction, as a second mode is
  // when nothing foretells it.
  [[nodiscard]] bool always_misses(double value) const {
    return std::ranges::any_of(missed_, [=](const Span& span) { return span.holds(value); });
  }
  [[nodiscard]] const Transform& transform() const { return transform_; }

  // The weightiest first.
  [[nodiscard]] Vector<Reliance> reliances() const;
  // The share of the target's robust variance that they explain.
  [[nodiscard]] double explained() const { return explained_; }
  [[nodiscard]] double usual_scale() const { return usual_scale_; }
  [[nodiscard]] std::span<const GroupEffect> groups() const { return groups_; }
  // Marks the columns whose features it reads.
  void mark_inputs(std::span<std::uint8_t> is_input) const;

  void members(auto& archive) {
    archive(transform_, step_, linear_, groups_, trees_, base_scale_, scale_trees_, usual_scale_,
            tails_, inner_tails_, missed_, explained_);
  }
  // forms[column] counts its Forms, and levels[column] its levels; both are -1 if it has no
  // features.
  void check(std::span<const int> forms, std::span<const Levels> levels) const;

 private:
  class Learner;

  void predict_means(Inputs inputs, Outputs outputs) const;

  Transform transform_;
  double step_ = 0;
  Linear linear_;
  Vector<GroupEffect> groups_;
  Trees trees_;
  float base_scale_ = 1;
  Trees scale_trees_;  // of the logarithm of the scale
  float usual_scale_ = 1;
  Tails tails_;
  Tails inner_tails_;
  Vector<Span> missed_;
  double explained_ = 0;
};

}  // namespace pdr
