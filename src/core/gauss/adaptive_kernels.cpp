#include "core/gauss/adaptive_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gauss/adaptive_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#include "core/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::gauss::HWY_NAMESPACE {

using namespace pdr::HWY_NAMESPACE;

HWY_INLINE Vec exponent_at(Vec u) { return hn::Mul(hn::Mul(u, splat(-0.5)), u); }

double sum_varying(Doubles x, Doubles w, Doubles h, double t, double widest) {
  Sum sum;
  in_two_passes(
      0, x.size(),
      [&](std::size_t i) HWY_ATTR {
        return exponent_at(hn::Div(hn::Sub(load_or(x, i, t), splat(t)), load_or(h, i, 1)));
      },
      [&](std::size_t i, Vec exponent) HWY_ATTR {
        const auto narrow = hn::Lt(load_or(h, i, 1), splat(widest));
        sum.add(i, hn::Mul(exp_down(exponent), hn::IfThenElseZero(narrow, load_or(w, i, 0))));
        poll_at(i + lanes() - 1);
      });
  return sum.total();
}

// The Taylor coefficients of the sum about t0, in steps of h0: sums of He_m(u) exp(-u^2 / 2) / m!.
HWY_INLINE Series taylor_series(Doubles x, Doubles w, double t0, double h0) {
  Sums<kTerms> sums;
  for (std::size_t i = 0; i < x.size(); i += lanes()) {
    const Vec u = hn::Div(hn::Sub(load_or(x, i, t0), splat(t0)), splat(h0));
    Vec previous = splat(0);
    Vec current = hn::Mul(exp_down(exponent_at(u)), load_or(w, i, 0));
    Vec order = splat(0);
    for (std::size_t m = 0; m < kTerms; ++m) {
      sums.add(m, i, current);
      const Vec next = mul_sub(u, current, hn::Mul(order, previous));
      previous = current;
      current = next;
      order = hn::Add(order, splat(1));
    }
  }
  Series series;
  double factorial = 1;
  for (std::size_t m = 0; m < kTerms; ++m) {
    series[m] = sums.total(m) / factorial;
    factorial *= static_cast<double>(m + 1);
  }
  return series;
}

// Widening a Gaussian is diffusion, so s^m becomes the heat polynomial P_m(s, e), where
// e = h^2 / h0^2 - 1 and P_(m+1) = s P_m + m e P_(m-1). Clenshaw's recurrence sums the series.
void sum_around(Doubles x, Doubles w, double t0, double h0, Doubles t, Doubles h,
                std::span<double> sums) {
  const Series series = taylor_series(x, w, t0, h0);
  for (std::size_t i = 0; i < t.size(); i += lanes()) {
    const Vec s = hn::Div(hn::Sub(load_or(t, i, t0), splat(t0)), splat(h0));
    const Vec ratio = hn::Div(load_or(h, i, h0), splat(h0));
    const Vec e = mul_sub(ratio, ratio, splat(1));
    Vec order = splat(kTerms);
    Vec later = splat(0);
    Vec sum = splat(0);
    for (std::size_t m = kTerms; m-- > 0;) {
      const Vec next = mul_add(s, sum, mul_add(hn::Mul(order, e), later, splat(series[m])));
      later = sum;
      sum = next;
      order = hn::Sub(order, splat(1));
    }
    store_within(hn::Mul(sum, ratio), sums, i);
    poll_at(i + lanes() - 1);
  }
}

}  // namespace pdr::gauss::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr::gauss {

HWY_EXPORT(sum_varying);
HWY_EXPORT(sum_around);

double sum_varying(Doubles x, Doubles w, Doubles h, double t, double widest) {
  return HWY_DYNAMIC_DISPATCH(sum_varying)(x, w, h, t, widest);
}

void sum_around(Doubles x, Doubles w, double t0, double h0, Doubles t, Doubles h,
                std::span<double> sums) {
  HWY_DYNAMIC_DISPATCH(sum_around)(x, w, t0, h0, t, h, sums);
}

}  // namespace pdr::gauss
#endif
