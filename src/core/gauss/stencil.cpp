#include "core/gauss/stencil.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gauss/stencil.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#include "core/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::lagrange::HWY_NAMESPACE {

using namespace pdr::HWY_NAMESPACE;

constexpr std::size_t kPoints = Stencil::kPoints;

// Entry k is the sum, over the values x with weights w, of w times the product of the distances
// from x to every point of the stencil but the k-th. That product is Lagrange's k-th basis,
// unscaled.
Stencil::Values sum_basis(const Stencil::Values& offsets, double centre, double radius, Doubles x,
                          Doubles w) {
  const std::size_t step = lanes();
  Sums<kPoints> sums;
  std::array<double, kPoints * kMostLanes> before;
  for (std::size_t i = 0; i < x.size(); i += step) {
    const Vec s = hn::Div(hn::Sub(load_or(x, i, centre), splat(centre)), splat(radius));
    Vec product = load_or(w, i, 0);
    for (std::size_t k = 0; k < kPoints; ++k) {
      store(product, &before[k * step]);
      product = hn::Mul(product, hn::Sub(s, splat(offsets[k])));
    }
    product = splat(1);
    for (std::size_t k = kPoints; k-- > 0;) {
      sums.add(k, i, hn::Mul(product, load(&before[k * step])));
      product = hn::Mul(product, hn::Sub(s, splat(offsets[k])));
    }
    poll_at(i + step - 1);
  }
  return sums.totals();
}

// At each target t, the sum over k of multiples[k] times the k-th unscaled basis polynomial.
void combine_basis(const Stencil::Values& offsets, double centre, double radius,
                   const Stencil::Values& multiples, Doubles t, std::span<double> results) {
  for (std::size_t i = 0; i < t.size(); i += lanes()) {
    const Vec s = hn::Div(hn::Sub(load_or(t, i, centre), splat(centre)), splat(radius));
    Vec sum = splat(0);
    Vec product = splat(1);
    for (std::size_t k = 0; k < kPoints; ++k) {
      const Vec distance = hn::Sub(s, splat(offsets[k]));
      sum = mul_add(sum, distance, hn::Mul(product, splat(multiples[k])));
      product = hn::Mul(product, distance);
    }
    store_within(sum, results, i);
    poll_at(i + lanes() - 1);
  }
}

}  // namespace pdr::lagrange::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr {
namespace lagrange {

HWY_EXPORT(sum_basis);
HWY_EXPORT(combine_basis);

template <class... Arguments>
Stencil::Values sum(const Arguments&... arguments) {
  return HWY_DYNAMIC_DISPATCH(sum_basis)(arguments...);
}

template <class... Arguments>
void combine(const Arguments&... arguments) {
  HWY_DYNAMIC_DISPATCH(combine_basis)(arguments...);
}

const Stencil::Values kChebyshev = [] {
  Stencil::Values points{};
  for (std::size_t k = 0; k < points.size(); ++k) {
    points[k] = -math::cos_pi((static_cast<double>(k) + 0.5) / Stencil::kPoints);
  }
  return points;
}();

}  // namespace lagrange

Stencil::Stencil(double low, double high) : centre_(low + (high - low) / 2) {
  constexpr double kRoom = 64;  // the least radius, in ulps, that keeps the rounded points apart
  using Limits = std::numeric_limits<double>;
  const double step = std::max(std::abs(centre_) * Limits::epsilon(), Limits::denorm_min());
  radius_ = std::max((high - low) / 2, kRoom * step);
  for (std::size_t k = 0; k < kPoints; ++k) {
    points_[k] = centre_ + radius_ * lagrange::kChebyshev[k];
    offsets_[k] = (points_[k] - centre_) / radius_;
  }
  scales_.fill(1);
  for (std::size_t l = 0; l < kPoints; ++l) {
    const double others = scales_[l];
    for (std::size_t k = 0; k < kPoints; ++k) scales_[k] *= offsets_[k] - offsets_[l];
    scales_[l] = others;
  }
  for (double& scale : scales_) scale = 1 / scale;
}

Stencil::Values Stencil::condense(Doubles x, Doubles w) const {
  Values weights = lagrange::sum(offsets_, centre_, radius_, x, w);
  for (std::size_t k = 0; k < kPoints; ++k) weights[k] *= scales_[k];
  return weights;
}

void Stencil::interpolate(const Values& values, Doubles t, std::span<double> results) const {
  Values multiples;
  for (std::size_t k = 0; k < kPoints; ++k) multiples[k] = values[k] * scales_[k];
  lagrange::combine(offsets_, centre_, radius_, multiples, t, results);
}

}  // namespace pdr
#endif
