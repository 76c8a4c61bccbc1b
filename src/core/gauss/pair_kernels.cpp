#include "core/gauss/pair_kernels.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gauss/pair_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#include "core/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::gauss::HWY_NAMESPACE {

using namespace pdr::HWY_NAMESPACE;

HWY_INLINE Vec squared_distance(Vec x, double t, double h) {
  const Vec u = hn::Div(hn::Sub(x, splat(t)), splat(h));
  return hn::Mul(u, u);
}

// Adds term q^k to the k-th of four vectors.
HWY_INLINE void add_powers(Vec term, Vec q, Vec& s0, Vec& s1, Vec& s2, Vec& s3) {
  const Vec second = hn::Mul(term, hn::Mul(q, q));
  s0 = hn::Add(s0, term);
  s1 = hn::MulAdd(term, q, s1);
  s2 = hn::Add(s2, second);
  s3 = hn::MulAdd(second, q, s3);
}

PairPowers pair_powers(Doubles x, Doubles w, double h, double reach) {
  constexpr std::size_t kRowsAtOnce = 256;
  constexpr double kFarthest = 1000;  // keeps the lanes past the reach finite and normal
  const double distance = reach * h;
  PairPowers sums{};
  std::size_t end = 0;
  for (std::size_t start = 0; start < x.size(); start += kRowsAtOnce) {
    if (start > 0) poll();
    Vec n0 = splat(0);
    Vec n1 = n0;
    Vec n2 = n0;
    Vec n3 = n0;
    Vec w0 = n0;
    Vec w1 = n0;
    Vec w2 = n0;
    Vec w3 = n0;
    double own = 0;
    for (std::size_t i = start; i < std::min(x.size(), start + kRowsAtOnce); ++i) {
      own += w[i] * w[i];
      while (end < x.size() && x[end] - x[i] <= distance) ++end;
      for (std::size_t j = i + 1; j < end; j += lanes()) {
        const Vec q = hn::Min(squared_distance(load_or(x, j, x[i]), x[i], h), splat(kFarthest));
        const Vec kernel = exp_down(hn::Mul(q, splat(-0.25)));
        const Vec wide = hn::Mul(kernel, hn::Mul(load_or(w, j, 0), splat(2 * w[i])));
        add_powers(wide, q, w0, w1, w2, w3);
        add_powers(hn::Mul(wide, kernel), q, n0, n1, n2, n3);
      }
    }
    const PairPowers part = {{own + total(n0), total(n1), total(n2), total(n3)},
                             {own + total(w0), total(w1), total(w2), total(w3)}};
    for (std::size_t k = 0; k < sums.wide.size(); ++k) {
      sums.narrow[k] += part.narrow[k];
      sums.wide[k] += part.wide[k];
    }
  }
  return sums;
}

// Row i's mean, from the values in [first, end). Its kernels are divided by the one at `nearest`.
HWY_INLINE double mean_square(Doubles x, Doubles w, double h, std::size_t i, std::size_t first,
                              std::size_t end, double nearest) {
  Vec weights = splat(0);
  Vec squares = weights;
  for (std::size_t j = first; j < end; j += lanes()) {
    const Vec q = hn::Min(squared_distance(load_or(x, j, x[i]), x[i], h), splat(nearest + 1000));
    const Vec kernel = exp_down(hn::Min(hn::Mul(hn::Sub(splat(nearest), q), splat(0.5)), splat(0)));
    Vec rows = load_or(w, j, 0);
    if (i - j < lanes()) {
      const auto own = hn::AndNot(hn::FirstN(Tag(), i - j), hn::FirstN(Tag(), i - j + 1));
      rows = hn::IfThenElse(own, splat(w[i] - 1), rows);
    }
    const Vec weight = hn::Mul(kernel, rows);
    weights = hn::Add(weights, weight);
    squares = hn::MulAdd(weight, q, squares);
  }
  return total(squares) / total(weights);
}

double sum_of_mean_squares(Doubles x, Doubles w, double h, double reach) {
  constexpr double kRemote = 1e6;  // from here on, the nearest row alone fixes the mean
  double sum = 0;
  std::size_t first = 0;
  std::size_t end = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (i % 1024 == 1023) poll();
    const double gap =
        std::min(i > 0 ? x[i] - x[i - 1] : HUGE_VAL, i + 1 < x.size() ? x[i + 1] - x[i] : HUGE_VAL);
    const double u = w[i] == 1 && gap > h ? std::min(gap / h, 1e100) : 0;
    if (u > kRemote) {
      sum += u * u;
      continue;
    }
    const double distance = std::sqrt(u * u + reach * reach) * h;
    while (first > 0 && x[i] - x[first - 1] <= distance) --first;
    while (x[i] - x[first] > distance) ++first;
    while (end < x.size() && x[end] - x[i] <= distance) ++end;
    while (x[end - 1] - x[i] > distance) --end;
    sum += w[i] * mean_square(x, w, h, i, first, end, u * u);
  }
  return sum;
}

}  // namespace pdr::gauss::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr::gauss {

HWY_EXPORT(pair_powers);
HWY_EXPORT(sum_of_mean_squares);

PairPowers pair_powers(Doubles x, Doubles w, double h, double reach) {
  return HWY_DYNAMIC_DISPATCH(pair_powers)(x, w, h, reach);
}

double sum_of_mean_squares(Doubles x, Doubles w, double h, double reach) {
  return HWY_DYNAMIC_DISPATCH(sum_of_mean_squares)(x, w, h, reach);
}

}  // namespace pdr::gauss
#endif
