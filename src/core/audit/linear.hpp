// A sparse, robust regression on simple functions of other columns.
//
// Terms are chosen one at a time by what they add (orthogonal least squares; Chen, Billings and
// Luo 1989), and those that later ones make needless are dropped. Rows are weighted down by their
// residuals, and the choice is made again. So an exact sum or product is found exactly, even where
// some rows break it.
#pragma once

#include "core/audit/training.hpp"

namespace pdr {

class Linear {
 public:
  enum class Shape : std::uint8_t { whole, above_knot, below_knot, is_absent, kCount };

  struct Term {
    Index column = 0;
    Form form = Form::plain;
    Shape shape = Shape::whole;
    float knot = 0;
    float coefficient = 0;

    // Calls use(a function from a row to the term's value there).
    template <class Use>
    void with_values(const Features& features, Use use) const;
    void members(auto& archive) { archive(column, form, shape, knot, coefficient); }
  };

  // Every term of some columns, at the rows that terms are chosen on.
  class Candidates {
   public:
    Candidates(const Training& training, std::span<const FeatureCoder> coders);

   private:
    friend Linear;
    [[nodiscard]] std::span<const float> values(std::size_t term) const {
      return std::span(values_).subspan(term * rows_, rows_);
    }
    std::size_t rows_;
    Vector<Term> terms_;
    Vector<float> values_;
  };

  Linear() = default;
  Linear(const Training& all, const Candidates& candidates);
  // Keeps the terms, and finds their coefficients again on more rows.
  void refit(const Training& training);

  void predict(Inputs inputs, Outputs outputs) const;
  // At the training rows, it takes the prediction from these residuals.
  void subtract(const Training& training, std::span<float> residuals) const;
  [[nodiscard]] std::span<const Reliance> reliances() const { return reliances_; }
  [[nodiscard]] std::span<const Term> terms() const { return terms_; }

  void members(auto& archive) { archive(intercept_, terms_, reliances_); }

 private:
  void choose_terms(const Training& training, const Candidates& candidates,
                    std::span<const float> weights);
  Vector<float> reweigh(const Training& training, Vector<float> weights, int rounds);

  float intercept_ = 0;
  Vector<Term> terms_;
  Vector<Reliance> reliances_;
};

}  // namespace pdr
