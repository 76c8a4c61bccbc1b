#include "core/audit/linear.hpp"

#include <numeric>
#include <tuple>

#include "core/base/saturated.hpp"

namespace pdr {
namespace {

using audit_kernels::dot;
using audit_kernels::Floats;

constexpr std::size_t kRowsToChooseOn = 2048;
constexpr std::size_t kMostTerms = 24;
constexpr std::size_t kRowsPerTerm = 12;

void multiply(Floats a, Floats b, Vector<float>& product) {
  product.resize(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) product[i] = a[i] * b[i];
}

// The weighted products of some variables with each other, of which the last is the target.
// Sweeping one out regresses the rest on it, and sweeping it again undoes that (Goodnight 1979).
class Products {
 public:
  Products(std::span<const Floats> variables, Floats weights)
      : size_(variables.size()), cells_(size_ * size_), is_swept_(size_, 0) {
    Vector<float> weighted;
    for (std::size_t i = 0; i < size_; ++i) {
      poll();
      multiply(variables[i], weights, weighted);
      for (std::size_t j = 0; j <= i; ++j) at(i, j) = at(j, i) = dot(weighted, variables[j]);
    }
    for (std::size_t k = 0; k + 1 < size_; ++k) wholes_.push_back(at(k, k));
    for (std::size_t k = 0; k + 1 < size_; ++k) {
      if (at(k, k) > 1e-5 * wholes_[k]) sweep(k);
    }
  }

  [[nodiscard]] bool is_in(std::size_t k) const { return is_swept_[k] != 0; }
  double coefficient(std::size_t k) { return is_in(k) ? at(k, size_ - 1) : 0; }
  double squares_left() { return std::max(0.0, at(size_ - 1, size_ - 1)); }
  double squares_saved_by(std::size_t k) { return coefficient(k) * coefficient(k) / at(k, k); }

  void sweep(std::size_t k) {
    const double pivot = at(k, k);
    for (std::size_t j = 0; j < size_; ++j) at(k, j) /= pivot;
    for (std::size_t i = 0; i < size_; ++i) {
      if (i == k) continue;
      const double factor = at(i, k);
      for (std::size_t j = 0; j < size_; ++j) at(i, j) -= factor * at(k, j);
      at(i, k) = -factor / pivot;
    }
    at(k, k) = 1 / pivot;
    is_swept_[k] ^= 1;
  }

 private:
  double& at(std::size_t i, std::size_t j) { return cells_[i * size_ + j]; }

  std::size_t size_;
  Vector<double> cells_;
  Vector<double> wholes_;
  Vector<std::uint8_t> is_swept_;
};

// The squares that a term must save to be more than chance, and more than rounding.
double worth(double squares_left, double weight, const Training& training) {
  const auto rows = static_cast<double>(training.rows.size());
  const double least = training.least_scale;
  return (squares_left + weight * least * least) * std::max(12 / rows, 0.005);
}

}  // namespace

template <class Use>
void Linear::Term::with_values(const Features& features, Use use) const {
  const float* x = features.in(form).data();
  const std::uint8_t* bins = features.bins.data();
  const float k = knot;
  switch (shape) {
    case Shape::whole:
      return use([=](std::size_t row) { return x[row]; });
    case Shape::above_knot:
      return use([=](std::size_t row) { return std::max(x[row] - k, 0.0F); });
    case Shape::below_knot:
      return use([=](std::size_t row) { return std::min(x[row] - k, 0.0F); });
    default:
      return use([=](std::size_t row) { return bins[row] == 0 ? 1.0F : 0.0F; });
  }
}

Linear::Candidates::Candidates(const Training& training, std::span<const FeatureCoder> coders)
    : rows_(std::min(training.rows.size(), kRowsToChooseOn)) {
  const auto add = [&](const Term& term) {
    const std::size_t start = values_.size();
    values_.resize(start + rows_);
    std::size_t used = 0;
    term.with_values(training.inputs.features[term.column], [&](auto value) {
      for (std::size_t i = 0; i < rows_; ++i) {
        values_[start + i] = value(training.rows[i]);
        used += values_[start + i] != 0 ? 1 : 0;
      }
    });
    if (used >= kRowsPerTerm) return terms_.push_back(term);
    values_.resize(start);
  };
  values_.reserve(10 * rows_ * training.candidates.size());
  for (const Index column : training.candidates) {
    poll();
    add({column, Form::plain, Shape::is_absent});
    if (training.inputs.features[column].in(Form::plain).empty()) continue;
    for (const Transform& transform : coders[column].transforms()) add({column, transform.form});
    for (const float knot : {-1.5F, -0.6F, 0.0F, 0.6F, 1.5F}) {
      add({column, coders[column].even_form(), knot < 0 ? Shape::below_knot : Shape::above_knot,
           knot});
    }
  }
}

Linear::Linear(const Training& all, const Candidates& candidates) {
  const Training training = all.first(candidates.rows_);
  // At first the target's own size says which rows to trust, and far predictors are not trusted.
  Vector<float> weights(training.weights.begin(), training.weights.end());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] /= 1 + training.residuals[i] * training.residuals[i] / 16;
  }
  for (int round = 0; round < 2; ++round) {
    choose_terms(training, candidates, weights);
    weights = reweigh(training, std::move(weights), terms_.empty() ? 2 : 3);
    if (terms_.empty()) break;
  }
}

void Linear::choose_terms(const Training& training, const Candidates& candidates, Floats weights) {
  constexpr int kMostMisses = 2;  // a difference shows only once both its terms are in
  const std::size_t count = candidates.terms_.size();
  const Vector<float> ones(weights.size(), 1.0F);
  // Of each candidate, less what the chosen terms explain: its squares and its product with the
  // target. `parts` holds its component along each chosen term.
  Vector<double> squares(count);
  Vector<double> products(count);
  Vector<double> wholes(count);
  Vector<Vector<double>> parts;
  Vector<float> weighted;
  for (std::size_t j = 0; j < count; ++j) {
    multiply(candidates.values(j), weights, weighted);
    squares[j] = wholes[j] = dot(weighted, candidates.values(j));
    products[j] = dot(weighted, training.residuals);
  }
  multiply(training.residuals, weights, weighted);
  double left = dot(weighted, training.residuals);
  const double weight = dot(weights, ones);

  const auto take = [&](Floats values, std::optional<std::size_t> j, double norm, double product) {
    poll();
    multiply(values, weights, weighted);
    Vector<double> along(count);
    for (std::size_t i = 0; i < count; ++i) along[i] = dot(weighted, candidates.values(i));
    for (const Vector<double>& earlier : parts) {
      for (std::size_t i = 0; j && i < count; ++i) along[i] -= earlier[*j] * earlier[i];
    }
    for (std::size_t i = 0; i < count; ++i) {
      along[i] /= norm;
      squares[i] -= along[i] * along[i];
      products[i] -= along[i] * product / norm;
    }
    left = std::max(0.0, left - product * product / (norm * norm));
    parts.push_back(std::move(along));
  };
  take(ones, std::nullopt, std::sqrt(weight), dot(weights, training.residuals));

  Vector<Floats> variables{ones};
  Vector<std::size_t> chosen;
  const std::size_t most = std::min(kMostTerms, weights.size() / kRowsPerTerm);
  for (int misses = 0; chosen.size() < most && misses < kMostMisses;) {
    std::size_t best = count;
    double most_saved = 0;
    for (std::size_t j = 0; j < count; ++j) {
      if (!(squares[j] > 1e-4 * wholes[j])) continue;
      // Exact relations are made of whole terms, so those go first where little tells them apart.
      const double favour = candidates.terms_[j].shape == Shape::whole ? 1.3 : 1;
      const double saved = favour * products[j] * products[j] / squares[j];
      if (saved > most_saved) std::tie(most_saved, best) = std::pair(saved, j);
    }
    if (best == count) break;
    take(candidates.values(best), best, std::sqrt(squares[best]), products[best]);
    misses = most_saved < worth(left, weight, training) ? misses + 1 : 0;
    chosen.push_back(best);
    variables.push_back(candidates.values(best));
  }

  variables.push_back(training.residuals);
  Products fit(variables, weights);
  for (;;) {
    std::size_t weakest = 0;
    double least_saved = worth(fit.squares_left(), weight, training);
    for (std::size_t k = 1; k <= chosen.size(); ++k) {
      if (!fit.is_in(k) || !(fit.squares_saved_by(k) < least_saved)) continue;
      least_saved = fit.squares_saved_by(weakest = k);
    }
    if (weakest == 0) break;
    fit.sweep(weakest);
  }
  terms_.clear();
  for (std::size_t k = 1; k <= chosen.size(); ++k) {
    if (fit.is_in(k)) terms_.push_back(candidates.terms_[chosen[k - 1]]);
  }
  for (Term& term : terms_) term.coefficient = 0;
  intercept_ = 0;
}

// Each round fits the residuals of the last, which also wins back the digits that floats lose.
// It returns the last weights.
Vector<float> Linear::reweigh(const Training& training, Vector<float> weights, int rounds) {
  const std::size_t rows = training.rows.size();
  Vector<Vector<float>> values(terms_.size() + 1, Vector<float>(rows, 1.0F));
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    terms_[k].with_values(training.inputs.features[terms_[k].column], [&](auto value) {
      for (std::size_t i = 0; i < rows; ++i) values[k + 1][i] = value(training.rows[i]);
    });
  }
  Vector<float> residuals(training.residuals.begin(), training.residuals.end());
  subtract(training, residuals);
  Vector<Floats> variables(values.begin(), values.end());
  variables.push_back(residuals);

  Vector<float> doubts(rows);
  Vector<float> scratch(rows);
  const auto weigh = [&] {
    reliances_.clear();
    std::ranges::fill(doubts, 0.0F);
    for (const Term& term : terms_) {
      if (std::ranges::count(reliances_, term.column, &Reliance::column) > 0) continue;
      const Features& features = training.inputs.features[term.column];
      std::ranges::fill(scratch, 0.0F);
      for (std::size_t k = 0; k < terms_.size(); ++k) {
        if (terms_[k].column != term.column || terms_[k].shape == Shape::is_absent) continue;
        for (std::size_t i = 0; i < rows; ++i)
          scratch[i] += terms_[k].coefficient * values[k + 1][i];
      }
      std::size_t present = 0;
      for (std::size_t i = 0; i < rows && present < 256; ++i) {
        if (features.bins[training.rows[i]] != 0) scratch[present++] = scratch[i];
      }
      const std::span some(scratch.data(), std::max<std::size_t>(present, 1));
      const float size = (select_quantile(some, 0.97) - select_quantile(some, 0.03)) / 3.5F;
      reliances_.push_back({term.column, size});
      for (std::size_t i = 0; i < rows; ++i) {
        const float doubt = size * features.strains[training.rows[i]];
        doubts[i] += doubt * doubt;
      }
    }
    std::size_t sure = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if (doubts[i] == 0) scratch[sure++] = residuals[i];
    }
    const float scale = std::max(training.least_scale,
                                 usual_size(sure >= 50 ? Floats(scratch).first(sure) : residuals));
    for (std::size_t i = 0; i < rows; ++i) {
      const float variance = scale * scale + doubts[i];
      const float damping = 1 + residuals[i] * residuals[i] / (8.0F * variance);
      weights[i] = training.weights[i] * (scale * scale / variance) / (damping * damping);
    }
  };

  if (weights.empty()) {
    weights.resize(rows);
    weigh();
  }
  for (int round = 0; round < rounds; ++round) {
    Products fit(variables, weights);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const auto change = static_cast<float>(std::clamp(saturated(fit.coefficient(k)), -1e6, 1e6));
      (k == 0 ? intercept_ : terms_[k - 1].coefficient) += change;
      for (std::size_t i = 0; i < rows; ++i) residuals[i] -= change * values[k][i];
    }
    weigh();
  }
  return weights;
}

void Linear::refit(const Training& training) { reweigh(training, {}, 3); }

void Linear::subtract(const Training& training, std::span<float> residuals) const {
  for (float& residual : residuals) residual -= intercept_;
  for (const Term& term : terms_) {
    term.with_values(training.inputs.features[term.column], [&](auto value) {
      for (std::size_t i = 0; i < residuals.size(); ++i) {
        residuals[i] -= term.coefficient * value(training.rows[i]);
      }
    });
  }
}

void Linear::predict(Inputs inputs, Outputs outputs) const {
  const std::size_t rows = outputs.means.size();
  float* __restrict means = outputs.means.data();
  for (std::size_t i = 0; i < rows; ++i) means[i] += intercept_;
  for (const Term& term : terms_) {
    const Features& features = inputs.features[term.column];
    if (term.shape == Shape::is_absent) {
      for (std::size_t i = 0; i < rows; ++i)
        means[i] += term.coefficient * (features.bins[i] == 0 ? 1.0F : 0.0F);
      continue;
    }
    audit_kernels::add_term(
        features.in(term.form), term.knot, term.shape == Shape::above_knot ? 0 : -HUGE_VALF,
        term.shape == Shape::below_knot ? 0 : HUGE_VALF, term.coefficient, means);
  }
  add_doubts(reliances_, inputs, outputs.doubts);
}

}  // namespace pdr
