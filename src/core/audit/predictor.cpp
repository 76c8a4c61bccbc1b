#include "core/audit/predictor.hpp"

#include <numeric>

#include "core/base/math.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr {
namespace {

constexpr std::size_t kFewestRows = 30;
constexpr std::size_t kRowsToRefitOn = 8192;
constexpr std::size_t kMostGroupEffects = 4;
// In standard deviations of the target. A smaller miss is no error worth a curator's time.
constexpr float kLeastScale = 0.003F;

constexpr double kRoundingError = 0.4;  // in steps; it allows for the predictors' rounding too

float as_finite(double x) {
  return std::isnan(x) ? 0 : static_cast<float>(std::clamp(x, -1e12, 1e12));
}

// Half the width of the middle 80%, so that merely finding the centre explains nothing.
float spread_of(std::span<const float> numbers) {
  numbers = numbers.first(std::min<std::size_t>(numbers.size(), 2048));
  Vector<float> some(numbers.begin(), numbers.end());
  return (select_quantile(some, 0.9) - select_quantile(some, 0.1)) / 2;
}

}  // namespace

class Predictor::Learner {
 public:
  Learner(Predictor& predictor, const Lesson& lesson) : predictor_(predictor), lesson_(lesson) {
    for (Index row = 0; row < lesson.values.size(); ++row) {
      if (std::isnan(lesson.values[row])) continue;
      rows_.push_back(row);
      values_.push_back(lesson.values[row]);
    }
    weights_.assign(rows_.size(), 1.0F);
    predictor.step_ = lesson.step;
  }

  bool learn() {
    if (rows_.size() < kFewestRows || hardly_varies()) return false;
    const Linear::Candidates candidates(training(), lesson_.coders);
    choose_form(candidates);
    const float before = std::max(spread_of(targets_), least_scale_);

    // Where rows that share a value agree more closely than any regression, that comes first.
    const float after_linear = usual_size(residuals_, 0.5);
    const float far_after_linear = usual_size(residuals_, 0.97);
    Linear first_try = std::exchange(predictor_.linear_, {});
    residuals_ = targets_;
    std::ranges::fill(weights_, 1.0F);
    if (add_group() && usual_size(residuals_, 0.5) < 0.5F * after_linear &&
        usual_size(residuals_, 0.97) < 1.5F * far_after_linear) {
      predictor_.linear_ = Linear(training(), candidates);
    } else {
      predictor_.groups_.clear();
      predictor_.linear_ = std::move(first_try);
      residuals_ = targets_;
      std::ranges::fill(weights_, 1.0F);
    }
    predictor_.linear_.refit(training().first(kRowsToRefitOn));
    update();
    while (predictor_.groups_.size() < kMostGroupEffects && add_group()) continue;
    predictor_.trees_ = Trees(training(), {std::size_t{24}, 0.5F, 10.0F});
    update();
    const float after = spread_of(residuals_);
    predictor_.explained_ = std::clamp(1.0 - after * after / (before * before), 0.0, 1.0);
    learn_scale();
    // What chance alone lets a few trees find is not worth scoring every row by.
    const Vector<Reliance> reliances = predictor_.reliances();
    if (reliances.empty() || (predictor_.explained_ < 0.02 && reliances[0].size < 0.1F))
      return false;
    calibrate();
    return true;
  }

 private:
  [[nodiscard]] bool hardly_varies() const {
    const Doubles first = Doubles(values_).first(kFewestRows);
    const double common = *std::ranges::max_element(
        first, {}, [&](double x) { return std::ranges::count(first, x); });
    return values_.size() - std::ranges::count(values_, common) < kFewestRows / 3;
  }

  [[nodiscard]] Training training() const {
    return {lesson_.inputs, lesson_.candidates, rows_, residuals_.empty() ? weights_ : residuals_,
            weights_,       least_scale_};
  }

  void use(const Transform& transform, std::size_t rows) {
    predictor_.transform_ = transform;
    scratch_.resize(rows);
    transform.apply(Doubles(values_).first(rows), scratch_);
    targets_.resize(rows_.size());
    std::ranges::transform(scratch_, targets_.begin(),
                           [](double x) { return as_finite(std::clamp(x, -1e3, 1e3)); });
    residuals_ = targets_;
    least_scale_ =
        kLeastScale +
        std::min(0.3F, as_finite(0.2 * lesson_.step * transform.slope(transform.undo(0))));
  }

  // The form whose regression makes the values themselves most likely, under Student's law.
  void choose_form(const Linear::Candidates& candidates) {
    const std::size_t rows = std::min<std::size_t>(rows_.size(), 2048);
    double least_loss = HUGE_VAL;
    float tightest = HUGE_VALF;
    Transform best;
    Linear best_fit;
    for (const Transform& transform : lesson_.coders[lesson_.target].transforms()) {
      if (transform.form == Form::reciprocal && tightest > 0.3F) break;  // it serves only laws
      use(transform, rows);
      const Training some = training().first(rows);
      const Linear fit(some, candidates);
      fit.subtract(some, std::span(residuals_).first(rows));
      const double scale = usual_size(residuals_);
      tightest = std::min(tightest, static_cast<float>(scale));
      scratch_.resize(rows);
      for (std::size_t i = 0; i < rows; ++i) {
        const double slope = transform.slope(values_[i]);
        const double rounding = kRoundingError * lesson_.step * slope + kLeastScale;
        const double variance = scale * scale + rounding * rounding;
        const double kernel = 1 + residuals_[i] * residuals_[i] / (3 * variance);
        scratch_[i] = std::sqrt(variance) / slope * kernel * kernel;
      }
      math::log(scratch_, scratch_);
      const double loss =
          std::accumulate(scratch_.begin(), scratch_.end(), 0.0) / static_cast<double>(rows);
      if (transform.form != Form::plain && !(loss + 0.01 < least_loss)) continue;
      least_loss = loss;
      best = transform;
      best_fit = fit;
    }
    use(best, rows_.size());
    predictor_.linear_ = std::move(best_fit);
    predictor_.linear_.subtract(training().first(rows), std::span(residuals_).first(rows));
  }

  bool add_group() {
    std::optional<GroupEffect> effect = GroupEffect::best(training(), lesson_.levels);
    if (!effect) return false;
    predictor_.groups_.push_back(std::move(*effect));
    update();
    return true;
  }

  // Finds what the mean so far leaves, and weighs each row by how sure its prediction is.
  void update() {
    means_.assign(lesson_.values.size(), 0.0F);
    doubts_.assign(lesson_.values.size(), 0.0F);
    predictor_.predict_means(lesson_.inputs, {means_, doubts_});
    for (std::size_t i = 0; i < rows_.size(); ++i)
      residuals_[i] = as_finite(targets_[i] - means_[rows_[i]]);
    // The scale of the surest rows, whose doubts add nothing.
    Vector<float> some;
    for (std::size_t i = 0; i < std::min<std::size_t>(rows_.size(), 1024); ++i)
      some.push_back(doubts_[rows_[i]]);
    const float sure = select_quantile(some, 0.25);
    some.clear();
    for (std::size_t i = 0; i < rows_.size() && some.size() < 1024; ++i) {
      if (doubts_[rows_[i]] <= sure) some.push_back(residuals_[i]);
    }
    const float scale = predictor_.base_scale_ =
        std::max(some.empty() ? 0 : usual_size(some), least_scale_ / 2);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      weights_[i] =
          as_finite((scale * scale + sure) / (scale * scale + std::max(doubts_[rows_[i]], sure)));
    }
  }

  void learn_scale() {
    const float base = predictor_.base_scale_;
    const std::size_t rows = std::min<std::size_t>(rows_.size(), 16384);
    for (std::size_t i = 0; i < rows; ++i) {
      const float expected = std::sqrt(base * base + doubts_[rows_[i]]);
      residuals_[i] = as_finite((std::abs(residuals_[i]) + least_scale_ / 2) / expected + 0.2);
    }
    std::ranges::fill(weights_, 1.0F);
    Training sizes = training().first(rows);
    sizes.least_scale = 0.1F;
    predictor_.scale_trees_ = Trees(sizes, {std::size_t{8}, 0.6F, 20.0F, true});
  }

  void calibrate() {
    Predictions predictions;
    predictor_.predict(lesson_.inputs, lesson_.values, predictions, scratch_);
    Vector<float> scales(std::min<std::size_t>(rows_.size(), 1024));
    for (std::size_t i = 0; i < scales.size(); ++i) scales[i] = predictions.scales[rows_[i]];
    predictor_.usual_scale_ = select_quantile(scales, 0.5);
    scratch_.resize(rows_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i) scratch_[i] = predictions.deviations[rows_[i]];
    const Tally tally = tally_of_rows(scratch_);
    const Quantiles q(tally.sample(), 0);
    Tail::Limits limits{0.5, 0.1, 0.3, 0.3};
    predictor_.tails_ = Tails(q, tally.rows, limits);
    limits.least_share = 0.008;
    limits.most_shape = 0.2;
    predictor_.inner_tails_ = Tails(q, tally.rows, limits);
    find_missed_values(Doubles(scratch_).first(std::min<std::size_t>(rows_.size(), 4096)));
  }

  // Each stretch of the values in which most rows deviate widely.
  void find_missed_values(Doubles deviations) {
    const Vector<Index> order = ascending_order(Doubles(values_).first(deviations.size()));
    const std::size_t length = std::max<std::size_t>(5, order.size() / 64);
    Vector<Span>& missed = predictor_.missed_;
    const auto is_wide = [&](Index i) { return std::abs(deviations[i]) > 4; };
    std::size_t wide = 0;
    for (std::size_t end = 1; end <= order.size(); ++end) {
      wide += is_wide(order[end - 1]) ? 1 : 0;
      if (end > length) wide -= is_wide(order[end - 1 - length]) ? 1 : 0;
      if (end < length || 2 * wide <= length) continue;
      const Span stretch{values_[order[end - length]], values_[order[end - 1]]};
      if (missed.empty() || stretch.low > missed.back().high) missed.push_back(stretch);
      missed.back().high = stretch.high;
    }
  }

  Predictor& predictor_;
  const Lesson& lesson_;
  Vector<Index> rows_;
  Vector<double> values_;  // these four have one for each of rows_
  Vector<float> targets_;
  Vector<float> residuals_;
  Vector<float> weights_;
  Vector<float> means_;  // and these two for each row of the lesson
  Vector<float> doubts_;
  Vector<double> scratch_;
  float least_scale_ = 0;
};

std::optional<Predictor> Predictor::learn(const Lesson& lesson) {
  Predictor predictor;
  if (!Learner(predictor, lesson).learn()) return std::nullopt;
  return predictor;
}

void Predictor::predict_means(Inputs inputs, Outputs outputs) const {
  linear_.predict(inputs, outputs);
  for (const GroupEffect& group : groups_) group.predict(inputs, outputs);
  trees_.predict(inputs, outputs.means);
  add_doubts(trees_.reliances(), inputs, outputs.doubts);
}

void Predictor::predict(Inputs inputs, Doubles values, Predictions& predictions,
                        Vector<double>& scratch) const {
  const std::size_t rows = values.size();
  auto& [means, scales, deviations, targets, roundings] = predictions;
  means.assign(rows, 0.0F);
  scales.assign(rows, 0.0F);
  deviations.assign(rows, 0.0F);
  predict_means(inputs, {means, scales});
  scale_trees_.predict(inputs, deviations);

  scratch.resize(rows);
  for (std::size_t i = 0; i < rows; ++i) scratch[i] = 2 * deviations[i];
  math::exp(scratch, scratch);
  audit_kernels::narrow(scratch, 1e12, deviations.data());

  transform_.slopes(values, scratch);
  for (double& slope : scratch) slope *= kRoundingError * step_;
  roundings.resize(rows);
  audit_kernels::narrow(scratch, 1e12, roundings.data());

  transform_.apply(values, scratch);
  targets.resize(rows);
  for (std::size_t i = 0; i < rows; ++i) targets[i] = static_cast<float>(scratch[i]);
  audit_kernels::standardise(targets, means, roundings, base_scale_ * base_scale_,
                             kLeastScale * kLeastScale, scales.data(), deviations.data());
}

Vector<Reliance> Predictor::reliances() const {
  Vector<Reliance> all;
  const auto add = [&](Reliance reliance) {
    const auto known = std::ranges::find(all, reliance.column, &Reliance::column);
    if (known == all.end()) return all.push_back(reliance);
    known->size += reliance.size;
  };
  // A term for NULL has no size of its own, and one for the scale no units.
  for (const Linear::Term& term : linear_.terms()) {
    if (term.shape == Linear::Shape::is_absent) add({term.column, std::abs(term.coefficient) / 4});
  }
  std::ranges::for_each(linear_.reliances(), add);
  for (const GroupEffect& group : groups_) add(group.reliance());
  std::ranges::for_each(trees_.reliances(), add);
  for (const auto [column, size] : scale_trees_.reliances()) add({column, size * base_scale_});
  for (Reliance& reliance : all) reliance.size = as_finite(reliance.size);
  std::ranges::stable_sort(all, std::greater(), &Reliance::size);
  return all;
}

void Predictor::mark_inputs(std::span<std::uint8_t> is_input) const {
  const auto mark = [&](Index column) { is_input[column] = 1; };
  for (const Reliance& reliance : reliances()) mark(reliance.column);
  for (const Linear::Term& term : linear_.terms()) mark(term.column);
  trees_.for_each_column(mark);
  scale_trees_.for_each_column(mark);
}

void Predictor::check(std::span<const int> forms, std::span<const Levels> levels) const {
  const auto require_input = [&](Index column, int form = -1) {
    require_stored(column < forms.size() && form < forms[column], "a predictor lacks an input");
  };
  for (const Reliance& reliance : reliances()) require_input(reliance.column);
  for (const Linear::Term& term : linear_.terms()) {
    require_input(term.column,
                  term.shape == Linear::Shape::is_absent ? -1 : static_cast<int>(term.form));
  }
  trees_.for_each_column(require_input);
  scale_trees_.for_each_column(require_input);
  for (const GroupEffect& group : groups_) {
    const std::size_t count = levels[group.reliance().column].size();
    require_stored(count > 0 && group.size() == count + 2, "a group's effects are impossible");
  }
  tails_.check();
  inner_tails_.check();
}

}  // namespace pdr
