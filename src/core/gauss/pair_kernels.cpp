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

// u^2 from x[i] to each value of the vector at x[j], but at most `most`.
HWY_INLINE Vec squared_distance(Doubles x, std::size_t j, std::size_t i, double h, double most) {
  const Vec u = hn::Div(hn::Sub(load_or(x, j, x[i]), splat(x[i])), splat(h));
  return hn::Min(hn::Mul(u, u), splat(most));
}

// Adds term q^k to sum k, as its i-th terms.
HWY_INLINE void add_powers(Vec term, Vec q, std::size_t i, Sums<4>& sums) {
  const Vec second = hn::Mul(term, hn::Mul(q, q));
  sums.add(0, i, term);
  sums.add(1, i, hn::Mul(term, q));
  sums.add(2, i, second);
  sums.add(3, i, hn::Mul(second, q));
}

// The weights from w[j] on, and zeros from w[end] on. Quicker than load_or() of the shorter span.
HWY_INLINE Vec weights_before(Doubles w, std::size_t j, std::size_t end) {
  return hn::IfThenElseZero(hn::FirstN(Tag(), end - j), load_or(w, j, 0));
}

PairPowers pair_powers(Doubles x, Doubles w, double h, double reach) {
  constexpr std::size_t kRowsAtOnce = 256;
  constexpr double kFarthest = 1000;  // keeps the lanes past the reach finite and normal
  const double distance = reach * h;
  PairPowers sums{};
  std::size_t end = 0;
  for (std::size_t start = 0; start < x.size(); start += kRowsAtOnce) {
    if (start > 0) poll();
    Sums<4> narrow;
    Sums<4> wide;
    double own = 0;
    for (std::size_t i = start; i < std::min(x.size(), start + kRowsAtOnce); ++i) {
      own += w[i] * w[i];
      while (end < x.size() && x[end] - x[i] <= distance) ++end;
      in_two_passes(
          i + 1, end,
          [&](std::size_t j) HWY_ATTR { return squared_distance(x, j, i, h, kFarthest); },
          [&](std::size_t j, Vec q) HWY_ATTR {
            const Vec kernel = exp_down(hn::Mul(q, splat(-0.25)));
            const Vec term = hn::Mul(kernel, hn::Mul(weights_before(w, j, end), splat(2 * w[i])));
            add_powers(term, q, j - (i + 1), wide);
            add_powers(hn::Mul(term, kernel), q, j - (i + 1), narrow);
          });
    }
    for (std::size_t k = 0; k < sums.wide.size(); ++k) {
      sums.narrow[k] += narrow.total(k) + (k == 0 ? own : 0);
      sums.wide[k] += wide.total(k) + (k == 0 ? own : 0);
    }
  }
  return sums;
}

// The kernel-weighted mean of u^2 from a row at x[i] to the other rows in [first, end). The kernels
// are divided by the kernel at u^2 = `nearest`, so that they do not all underflow.
HWY_INLINE double mean_square(Doubles x, Doubles w, double h, std::size_t i, std::size_t first,
                              std::size_t end, double nearest) {
  Sum weights;
  Sum squares;
  in_two_passes(
      first, end,
      [&](std::size_t j) HWY_ATTR { return squared_distance(x, j, i, h, nearest + 1000); },
      [&](std::size_t j, Vec q) HWY_ATTR {
        const Vec kernel =
            exp_down(hn::Min(hn::Mul(hn::Sub(splat(nearest), q), splat(0.5)), splat(0)));
        Vec rows = weights_before(w, j, end);
        if (i - j < lanes()) {
          const auto own = hn::AndNot(hn::FirstN(Tag(), i - j), hn::FirstN(Tag(), i - j + 1));
          rows = hn::IfThenElse(own, splat(w[i] - 1), rows);
        }
        const Vec weight = hn::Mul(kernel, rows);
        weights.add(j - first, weight);
        squares.add(j - first, hn::Mul(weight, q));
      });
  return squares.total() / weights.total();
}

double sum_of_mean_squares(Doubles x, Doubles w, double h, double reach) {
  constexpr double kRemote = 1e6;  // past this many bandwidths, the nearest row fixes the mean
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
