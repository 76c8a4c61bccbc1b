#include "core/gauss/kernels.hpp"

#include <algorithm>
#include <utility>

#include "core/base/double_double.hpp"
#include "core/base/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gauss/kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#include "core/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::gauss::HWY_NAMESPACE {

using namespace pdr::HWY_NAMESPACE;

// A partial sum is closed after this many sources, so rounding does not build up over millions.
constexpr std::size_t kChunk = 4096;

HWY_INLINE Vec exponent(Vec t, Vec x, Vec h, Vec shift) {
  const Vec u = hn::Div(hn::Sub(t, x), h);
  return mul_add(hn::Mul(u, splat(-0.5)), u, shift);
}

HWY_INLINE Vec from_centre(Vec x, Centre centre, double h) {
  return hn::Div(hn::Sub(hn::Sub(x, splat(centre.high)), splat(centre.low)), splat(h));
}

void sum_pairs(Doubles x, Doubles w, double h, double* sums) {
  using Padded = std::array<double, kMostForPairs>;
  const std::size_t n = x.size();
  const std::size_t padded = (n + lanes() - 1) / lanes() * lanes();
  Padded at;
  Padded weight;
  Padded from_below;
  for (std::size_t i = 0; i < padded; ++i) {
    at[i] = x[std::min(i, n - 1)];
    weight[i] = i < n ? w[i] : 0;
    from_below[i] = 0;
  }
  // Each pair's kernel is computed once and added to both its ends. A row takes three passes,
  // because short loops overlap their steps far better than one long one.
  Padded kernels;
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t first = (i + 1) & ~(lanes() - 1);
    for (std::size_t j = first; j < padded; j += lanes()) {
      store(exponent(splat(at[i]), load(&at[j]), splat(h), splat(0)), &kernels[j]);
    }
    for (std::size_t j = first; j < padded; j += lanes()) {
      store(exp_down(load(&kernels[j])), &kernels[j]);
    }
    Sum from_above;
    for (std::size_t j = first; j < padded; j += lanes()) {
      Vec k = load(&kernels[j]);
      if (j <= i) k = hn::IfThenZeroElse(hn::FirstN(Tag(), i + 1 - j), k);
      from_above.add(j, hn::Mul(k, load(&weight[j])));
      store(mul_add(k, splat(weight[i]), load(&from_below[j])), &from_below[j]);
    }
    sums[i] = from_above.total();
  }
  for (std::size_t i = 0; i < n; ++i) sums[i] += from_below[i];
}

double sum_directly(Doubles x, Doubles w, double h, double t, double shift) {
  double sum = 0;
  for (std::size_t start = 0; start < x.size(); start += kChunk) {
    if (start > 0) poll();
    const std::size_t end = std::min(x.size(), start + kChunk);
    Sum part;
    in_two_passes(
        start, end,
        [&](std::size_t i) HWY_ATTR {
          return exponent(splat(t), load_or(x, i, x.back()), splat(h), splat(shift));
        },
        [&](std::size_t i, Vec e)
            HWY_ATTR { part.add(i, hn::Mul(exp_down(e), load_or(w, i, 0))); });
    sum += part.total();
  }
  return sum;
}

// Takes four vectors at a time, as evaluate() does, to hide the latency of each chain of products.
// The four are kMostLanes apart, so that the same sources meet in a lane at any vector width.
void add_moments(Doubles x, Doubles w, double h, Centre centre, Series& moments) {
  constexpr std::size_t kApart = kMostLanes;
  Sums<kTerms> sums;
  for (std::size_t block = 0; block < x.size(); block += 4 * kApart) {
    for (std::size_t i = block; i < std::min(x.size(), block + kApart); i += lanes()) {
      const Vec s0 = from_centre(load_or(x, i, x[0]), centre, -h);
      const Vec s1 = from_centre(load_or(x, i + kApart, x[0]), centre, -h);
      const Vec s2 = from_centre(load_or(x, i + 2 * kApart, x[0]), centre, -h);
      const Vec s3 = from_centre(load_or(x, i + 3 * kApart, x[0]), centre, -h);
      Vec p0 = load_or(w, i, 0);
      Vec p1 = load_or(w, i + kApart, 0);
      Vec p2 = load_or(w, i + 2 * kApart, 0);
      Vec p3 = load_or(w, i + 3 * kApart, 0);
      for (std::size_t k = 0; k < kTerms; ++k) {
        sums.add(k, i, hn::Add(hn::Add(p0, p1), hn::Add(p2, p3)));
        p0 = hn::Mul(p0, s0);
        p1 = hn::Mul(p1, s1);
        p2 = hn::Mul(p2, s2);
        p3 = hn::Mul(p3, s3);
      }
    }
  }
  for (std::size_t k = 0; k < kTerms; ++k) moments[k] += sums.total(k);
}

Series moments(Doubles x, Doubles w, double h, Centre centre) {
  Series sums{};
  for (std::size_t start = 0; start < x.size(); start += kChunk) {
    if (start > 0) poll();
    const std::size_t size = std::min(kChunk, x.size() - start);
    add_moments(x.subspan(start, size), w.subspan(start, size), h, centre, sums);
  }
  return sums;
}

void translate(const Series& moments, const double* derivatives, Series& polynomial) {
  const std::size_t step = lanes();
  for (std::size_t l = 0; l < kTerms; l += 3 * step) {
    Vec a = splat(0);
    Vec b = splat(0);
    Vec c = splat(0);
    for (std::size_t k = kTerms; k-- > 0;) {
      const Vec moment = splat(moments[k]);
      a = mul_add(moment, load(derivatives + k + l), a);
      b = mul_add(moment, load(derivatives + k + l + step), b);
      c = mul_add(moment, load(derivatives + k + l + 2 * step), c);
    }
    store(hn::Add(a, load(&polynomial[l])), &polynomial[l]);
    store(hn::Add(b, load(&polynomial[l + step])), &polynomial[l + step]);
    store(hn::Add(c, load(&polynomial[l + 2 * step])), &polynomial[l + 2 * step]);
  }
}

// Horner's rule in t^2, whose chain of dependent steps is half as long as in t.
void evaluate(const Series& coefficients, Doubles t, double h, Centre centre, double* sums) {
  const std::size_t step = lanes();
  const std::span<double> out(sums, t.size());
  for (std::size_t i = 0; i < t.size(); i += 4 * step) {
    const Vec t0 = from_centre(load_or(t, i, t[0]), centre, h);
    const Vec t1 = from_centre(load_or(t, i + step, t[0]), centre, h);
    const Vec t2 = from_centre(load_or(t, i + 2 * step, t[0]), centre, h);
    const Vec t3 = from_centre(load_or(t, i + 3 * step, t[0]), centre, h);
    Vec p0 = splat(0);
    Vec p1 = p0;
    Vec p2 = p0;
    Vec p3 = p0;
    for (std::size_t k = kTerms; k > 0; k -= 2) {
      const double even = coefficients[k - 2];
      const double odd = coefficients[k - 1];
      p0 = mul_add(p0, hn::Mul(t0, t0), line(even, odd, t0));
      p1 = mul_add(p1, hn::Mul(t1, t1), line(even, odd, t1));
      p2 = mul_add(p2, hn::Mul(t2, t2), line(even, odd, t2));
      p3 = mul_add(p3, hn::Mul(t3, t3), line(even, odd, t3));
    }
    store_within(p0, out, i);
    store_within(p1, out, i + step);
    store_within(p2, out, i + 2 * step);
    store_within(p3, out, i + 3 * step);
    if (i % kChunk == 0 && i > 0) poll();
  }
}

}  // namespace pdr::gauss::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr::gauss {
namespace {

constexpr Series kInverseFactorials = [] {
  Series inverses{};
  DoubleDouble inverse = 1;
  for (std::size_t k = 0; k < kTerms; ++k) {
    inverses[k] = inverse.high;
    inverse = inverse / static_cast<double>(k + 1);
  }
  return inverses;
}();

// The derivatives of exp(-u^2 / 2) at each whole offset, by Hermite's recurrence.
const auto kDerivatives = [] {
  std::array<std::array<double, 2 * kTerms>, 2 * kFarthestCell + 1> table{};
  for (int offset = -kFarthestCell; offset <= kFarthestCell; ++offset) {
    DoubleDouble previous = 0;
    DoubleDouble current = math::exp(-0.5 * offset * offset);
    for (int order = 0; order < 2 * static_cast<int>(kTerms); ++order) {
      table[offset + kFarthestCell][order] = current.high;
      previous = std::exchange(current, current * -offset - previous * order);
    }
  }
  return table;
}();

Series over_factorials(Series series) {
  for (std::size_t k = 0; k < kTerms; ++k) series[k] *= kInverseFactorials[k];
  return series;
}

}  // namespace

HWY_EXPORT(sum_pairs);
HWY_EXPORT(sum_directly);
HWY_EXPORT(moments);
HWY_EXPORT(translate);
HWY_EXPORT(evaluate);

void sum_pairs(Doubles x, Doubles w, double h, double* sums) {
  HWY_DYNAMIC_DISPATCH(sum_pairs)(x, w, h, sums);
}

double sum_directly(Doubles x, Doubles w, double h, double t, double shift) {
  return HWY_DYNAMIC_DISPATCH(sum_directly)(x, w, h, t, shift);
}

Series moments(Doubles x, Doubles w, double h, Centre centre) {
  return over_factorials(HWY_DYNAMIC_DISPATCH(moments)(x, w, h, centre));
}

void translate(const Series& moments, int offset, Series& polynomial) {
  HWY_DYNAMIC_DISPATCH(translate)(moments, kDerivatives[offset + kFarthestCell].data(), polynomial);
}

void evaluate(const Series& polynomial, Doubles t, double h, Centre centre, double* sums) {
  HWY_DYNAMIC_DISPATCH(evaluate)(over_factorials(polynomial), t, h, centre, sums);
}

}  // namespace pdr::gauss
#endif
