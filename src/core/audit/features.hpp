// A column in the forms that serve to predict others.
#pragma once

#include <array>

#include "core/audit/levels.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// Sums are linear in the values, and products in their logarithms.
enum class Form : std::uint8_t { plain, log, reciprocal, kCount };

// One column of some rows. A value that is NULL, or too suspect to rely on, is "absent".
struct Features {
  // From the median, in standard deviations; 0 where absent. Only `plain` for a column with both
  // signs, and none for categories.
  std::array<Vector<float>, static_cast<std::size_t>(Form::kCount)> forms;
  Vector<std::uint8_t> bins;  // ascending with the value; 0 where absent
  // How little the value can be relied on: 0 among the usual values, 1 where absent, and rising
  // from 0 beyond the usual ones, where nothing was learnt.
  Vector<float> strains;

  [[nodiscard]] std::span<const float> in(Form form) const {
    return forms[static_cast<std::size_t>(form)];
  }
};

// Takes numbers to one form and back.
struct Transform {
  Form form = Form::plain;
  double sign = 1;
  double least = 0;  // stands in for 0, and for anything of the wrong sign
  double centre = 0;
  double spread = 1;

  // NaN stays NaN.
  void apply(Doubles values, std::span<double> results) const;
  [[nodiscard]] double apply(double value) const;
  [[nodiscard]] double undo(double result) const;
  // How fast the result grows with the value.
  void slopes(Doubles values, std::span<double> results) const;
  [[nodiscard]] double slope(double value) const {
    double result = 0;
    slopes({&value, 1}, {&result, 1});
    return result;
  }

  void members(auto& archive) { archive(form, sign, least, centre, spread); }
};

class FeatureCoder {
 public:
  static constexpr std::size_t kBins = 48;

  FeatureCoder() = default;
  // From the values that are present. `sign` is that of them all, or 0.
  FeatureCoder(const Sample& present, double sign, double step);

  [[nodiscard]] std::span<const Transform> transforms() const { return transforms_; }
  // The form in which the values are most evenly spread.
  [[nodiscard]] Form even_form() const { return even_form_; }

  // NaN stands for an absent value.
  void code(Doubles values, Features& features, Vector<double>& scratch) const;
  // For a column of categories, whose commonest get a bin each.
  static void code(std::span<const Index> levels, Features& features);

  void members(auto& archive) { archive(transforms_, even_form_, edges_, usual_low_, usual_high_); }
  void check() const;

 private:
  Vector<Transform> transforms_;  // by Form
  Form even_form_ = Form::plain;
  Vector<float> edges_;  // between the bins; these and the next are in the even form
  float usual_low_ = 0;
  float usual_high_ = 0;
};

}  // namespace pdr
