#include "core/audit/features.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/kernels.hpp"
#include "core/audit/tail.hpp"
#include "core/base/math.hpp"
#include "core/base/saturated.hpp"

namespace pdr {
namespace {

// In standard deviations. It keeps products of features within a float.
constexpr double kFarthest = 1e6;

constexpr float kStrainBeyond = 0.6F;  // for each standard deviation beyond the usual values

float as_feature(double result) {
  return std::isnan(result) ? 0 : static_cast<float>(std::clamp(result, -kFarthest, kFarthest));
}

}  // namespace

void Transform::apply(Doubles values, std::span<double> results) const {
  const std::size_t size = values.size();
  const double inverse = 1 / spread;
  if (form == Form::plain) {
    for (std::size_t i = 0; i < size; ++i) results[i] = (values[i] - centre) * inverse;
    return;
  }
  for (std::size_t i = 0; i < size; ++i) results[i] = std::max(sign * values[i], least);
  if (form == Form::log) {
    math::log(results, results);
  } else {
    for (double& result : results) result = -1 / result;
  }
  for (double& result : results) result = (sign * result - centre) * inverse;
}

double Transform::apply(double value) const {
  apply({&value, 1}, {&value, 1});
  return value;
}

void Transform::slopes(Doubles values, std::span<double> results) const {
  const double inverse = 1 / spread;
  std::ranges::fill(results, inverse);
  for (auto power = static_cast<int>(form); power > 0; --power) {
    for (std::size_t i = 0; i < values.size(); ++i) results[i] /= std::max(sign * values[i], least);
  }
}

double Transform::undo(double result) const {
  const double raw = saturated(centre + spread * result);
  if (form == Form::plain) return raw;
  return sign *
         saturated(form == Form::log ? math::exp(sign * raw) : 1 / std::max(-sign * raw, 1e-300));
}

FeatureCoder::FeatureCoder(const Sample& present, double sign, double step) {
  const Quantiles q(present, 0);
  const Sample signed_part =
      sign > 0 ? present.within(1e-150, HUGE_VAL) : present.within(-HUGE_VAL, -1e-150);
  const bool has_logs = sign != 0 && !signed_part.empty();
  double least_lean = HUGE_VAL;
  for (const Form form : {Form::plain, Form::log, Form::reciprocal}) {
    Transform transform{form, has_logs ? sign : 1};
    if (form != Form::plain) {
      if (!has_logs) break;
      transform.least = (sign > 0 ? signed_part.values.front() : -signed_part.values.back()) / 2;
    }
    const auto at = [&](double p) { return transform.apply(q(p)); };
    const double lean = std::abs(at(0.95) + at(0.05) - 2 * at(0.5)) / (at(0.95) - at(0.05));
    double spread = 0;
    for (const double p : {0.05, 0.01, 0.0}) {
      if (spread == 0) spread = (at(1 - p) / 2 - at(p) / 2) / 1.645;
    }
    transform.centre = at(0.5);
    transform.spread = std::clamp(spread > 0 ? spread : step, 1e-300, 1e300);
    transforms_.push_back(transform);
    if (form != Form::reciprocal && lean + (form == Form::log ? 0.1 : 0) < least_lean) {
      least_lean = lean;
      even_form_ = form;
    }
  }

  const Transform& even = transforms_[static_cast<std::size_t>(even_form_)];
  const auto at = [&](double p) { return as_feature(even.apply(q(p))); };
  constexpr std::array kTailShares = {0.002, 0.005, 0.012};
  constexpr std::size_t kInner = kBins - 2 - 2 * kTailShares.size();
  for (std::size_t k = 1; k <= kInner; ++k)
    edges_.push_back(at(static_cast<double>(k) / (kInner + 1)));
  for (const double p : kTailShares) edges_.insert(edges_.end(), {at(p), at(1 - p)});
  std::ranges::sort(edges_);
  edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
  const double beyond = std::min(0.1, std::max(0.003, 10 / present.rows));
  usual_low_ = at(beyond);
  usual_high_ = at(1 - beyond);
}

void FeatureCoder::code(Doubles values, Features& features, Vector<double>& scratch) const {
  const std::size_t size = values.size();
  scratch.resize(size);
  for (std::size_t form = 0; form < transforms_.size(); ++form) {
    transforms_[form].apply(values, scratch);
    features.forms[form].resize(size);
    audit_kernels::narrow(scratch, kFarthest, features.forms[form].data());
  }
  features.bins.resize(size);
  features.strains.resize(size);
  const std::span<const float> even = features.in(even_form_);
  audit_kernels::find_bins(even, values, edges_, features.bins.data());
  // An absent value stands at the median, and so is beyond neither end.
  for (std::size_t i = 0; i < size; ++i) features.strains[i] = features.bins[i] == 0 ? 1.0F : 0.0F;
  audit_kernels::add_term(even, usual_low_, -HUGE_VALF, 0, -kStrainBeyond, features.strains.data());
  audit_kernels::add_term(even, usual_high_, 0, HUGE_VALF, kStrainBeyond, features.strains.data());
}

void FeatureCoder::code(std::span<const Index> levels, Features& features) {
  features.bins.resize(levels.size());
  features.strains.resize(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const bool is_absent = levels[i] >= kNewLevel;
    features.bins[i] =
        is_absent ? 0 : static_cast<std::uint8_t>(std::min<Index>(levels[i] + 1, kBins - 1));
    features.strains[i] = is_absent ? 1 : 0;
  }
}

void FeatureCoder::check() const {
  require_stored(transforms_.size() <= static_cast<std::size_t>(Form::kCount) &&
                     static_cast<std::size_t>(even_form_) < transforms_.size() &&
                     edges_.size() <= kBins - 2,
                 "a column's features are impossible");
}

}  // namespace pdr
