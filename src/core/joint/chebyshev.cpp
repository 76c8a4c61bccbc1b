#include "core/joint/chebyshev.hpp"

#include <algorithm>

#include "core/base/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/joint/chebyshev.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

#include "core/base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::chebyshev::HWY_NAMESPACE {

using namespace pdr::HWY_NAMESPACE;

// The bases of this many points stay in the first-level cache.
constexpr std::size_t kChunk = 64;
using Bases = std::array<std::array<double, kChunk>, kTerms>;

// Terms of total degree 20 and more are below the error of the series, and are mostly left out.
// This is the number of y terms that are kept beside the x terms from the i-th on.
constexpr std::size_t terms_beside(std::size_t i) { return std::min(kTerms, 20 - i); }

// Adds v times each of four factors to that factor's sum. Two such calls keep the processor's
// multipliers busy. Vectors cannot be members on every target, hence the references.
HWY_INLINE void add_four(Vec f0, Vec f1, Vec f2, Vec f3, Vec v, Vec& s0, Vec& s1, Vec& s2,
                         Vec& s3) {
  s0 = mul_add(f0, v, s0);
  s1 = mul_add(f1, v, s1);
  s2 = mul_add(f2, v, s2);
  s3 = mul_add(f3, v, s3);
}

// A tile of a matrix product, four rows by two vectors, held in registers. For r below 4, it adds
// the sum over k of factor(r, k) times the vector at first(k) to the vector at to[r * to_step], and
// likewise with second(k) to the vector at next[r * to_step].
template <class Factor, class First, class Second>
HWY_INLINE void add_tile(std::size_t depth, Factor factor, First first, Second second, double* to,
                         double* next, std::size_t to_step) {
  Vec a0 = load(to), a1 = load(to + to_step), a2 = load(to + 2 * to_step);
  Vec b0 = load(next), b1 = load(next + to_step), b2 = load(next + 2 * to_step);
  Vec a3 = load(to + 3 * to_step), b3 = load(next + 3 * to_step);
  for (std::size_t k = 0; k < depth; ++k) {
    const Vec f0 = factor(0, k), f1 = factor(1, k), f2 = factor(2, k), f3 = factor(3, k);
    add_four(f0, f1, f2, f3, load(first(k)), a0, a1, a2, a3);
    add_four(f0, f1, f2, f3, load(second(k)), b0, b1, b2, b3);
  }
  store(a0, to), store(a1, to + to_step), store(a2, to + 2 * to_step), store(a3, to + 3 * to_step);
  store(b0, next), store(b1, next + to_step), store(b2, next + 2 * to_step);
  store(b3, next + 3 * to_step);
}

// A tile whose factors are the numbers a[r * row_step + k * depth_step], and whose vectors are two
// neighbours in row k of b.
HWY_INLINE void add_scaled_rows(const double* a, std::size_t row_step, std::size_t depth_step,
                                std::size_t depth, const double* b, std::size_t b_step, double* to,
                                std::size_t to_step) {
  add_tile(
      depth,
      [&](std::size_t r, std::size_t k)
          HWY_ATTR { return splat(a[r * row_step + k * depth_step]); },
      [&](std::size_t k) { return b + k * b_step; },
      [&](std::size_t k) HWY_ATTR { return b + k * b_step + lanes(); }, to, to + lanes(), to_step);
}

void add_product(const Series* a, std::size_t rows, const Square& b, Series* c) {
  std::size_t r = 0;
  for (; r + 4 <= rows; r += 4) {
    for (std::size_t j = 0; j < kTerms; j += 2 * lanes()) {
      add_scaled_rows(a[r].data(), kTerms, 1, kTerms, &b[0][j], kTerms, &c[r][j], kTerms);
    }
  }
  for (; r < rows; ++r) {
    for (std::size_t j = 0; j < kTerms; j += lanes()) {
      Vec even = load(&c[r][j]);
      Vec odd = splat(0);
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kTerms; k += 2) {
        even = mul_add(splat(a[r][k]), load(&b[k][j]), even);
        odd = mul_add(splat(a[r][k + 1]), load(&b[k + 1][j]), odd);
      }
      store(hn::Add(even, odd), &c[r][j]);
    }
  }
}

void add_transposed_product(const Series* a, const Series* b, std::size_t rows, Square& c) {
  for (std::size_t i = 0; i < kTerms; i += 4) {
    for (std::size_t j = 0; j < kTerms; j += 2 * lanes()) {
      add_scaled_rows(&a[0][i], 1, kTerms, rows, &b[0][j], kTerms, &c[i][j], kTerms);
    }
  }
}

// Puts scale T_k(s), for each k, into the columns of `bases` from i on.
HWY_INLINE void put_basis(Vec s, Vec scale, Bases& bases, std::size_t i) {
  const Vec twice = hn::Add(s, s);
  Vec before = scale;
  Vec now = hn::Mul(scale, s);
  store(before, &bases[0][i]);
#pragma GCC unroll 16
  for (std::size_t k = 1; k < kTerms; ++k) {
    store(now, &bases[k][i]);
    const Vec next = mul_sub(twice, now, before);
    before = now;
    now = next;
  }
}

// Adds the moments of the points that belong to one vector of the sums' parts, the one that starts
// at `lane`. Those points are kMostLanes apart.
HWY_INLINE void add_moments(const Cloud& cloud, std::size_t lane, Sums<kTerms * kTerms>& sums) {
  const std::size_t step = lanes();
  HWY_ALIGN Bases x;
  HWY_ALIGN Bases y;
  for (std::size_t p = lane; p < cloud.x.size();) {
    std::size_t depth = 0;
    for (; depth * step < kChunk && p < cloud.x.size(); ++depth, p += kMostLanes) {
      put_basis(load_or(cloud.x, p, 0), load_or(cloud.w, p, 0), x, depth * step);
      put_basis(load_or(cloud.y, p, 0), splat(1), y, depth * step);
    }
    for (std::size_t i = 0; i < kTerms; i += 4) {
      for (std::size_t j = 0; j < terms_beside(i); j += 2) {
        add_tile(
            depth, [&](std::size_t r, std::size_t k) HWY_ATTR { return load(&x[i + r][k * step]); },
            [&](std::size_t k) { return &y[j][k * step]; },
            [&](std::size_t k) { return &y[j + 1][k * step]; }, sums.parts(i * kTerms + j, lane),
            sums.parts(i * kTerms + j + 1, lane), kTerms * kMostLanes);
      }
    }
    poll_at(p - lane - 1);
  }
}

Square moments(const Cloud& cloud) {
  Sums<kTerms * kTerms> sums;
  for (std::size_t lane = 0; lane < kMostLanes; lane += lanes()) add_moments(cloud, lane, sums);
  Square square{};
  for (std::size_t i = 0; i < kTerms; ++i) {
    for (std::size_t j = 0; j < terms_beside(i / 4 * 4); ++j) {
      square[i][j] = sums.total(i * kTerms + j);
    }
  }
  return square;
}

void evaluate(const Square& polynomial, Doubles xs, Doubles ys, double* values) {
  const std::size_t step = lanes();
  HWY_ALIGN Bases x;
  HWY_ALIGN Bases y;
  for (std::size_t start = 0; start < xs.size(); start += kChunk) {
    const std::size_t size = std::min(kChunk, xs.size() - start);
    for (std::size_t i = 0; i < ((size + 2 * step - 1) & ~(2 * step - 1)); i += step) {
      put_basis(load_or(xs, start + i, 0), splat(1), x, i);
      put_basis(load_or(ys, start + i, 0), splat(1), y, i);
    }
    for (std::size_t p = 0; p < size; p += 2 * step) {
      Vec first = splat(0);
      Vec second = splat(0);
      for (std::size_t i = 0; i < kTerms; i += 4) {
        HWY_ALIGN std::array<double, 8 * kMostLanes> rows;
#pragma GCC unroll 8
        for (std::size_t r = 0; r < 8; ++r) store(splat(0), &rows[r * step]);
        add_scaled_rows(polynomial[i].data(), kTerms, 1, terms_beside(i), &y[0][p], kChunk,
                        rows.data(), 2 * step);
#pragma GCC unroll 4
        for (std::size_t r = 0; r < 4; ++r) {
          first = mul_add(load(&rows[2 * r * step]), load(&x[i + r][p]), first);
          second = mul_add(load(&rows[(2 * r + 1) * step]), load(&x[i + r][p + step]), second);
        }
      }
      store_within(first, {values, xs.size()}, start + p);
      store_within(second, {values, xs.size()}, start + p + step);
    }
    poll_at(start + size - 1);
  }
}

double sum_directly(const Cloud& cloud, double x, double y, double shift) {
  Sum sum;
  in_two_passes(
      0, cloud.x.size(),
      [&](std::size_t i) HWY_ATTR {
        const Vec u = hn::Sub(load_or(cloud.x, i, cloud.x.back()), splat(x));
        const Vec v = hn::Sub(load_or(cloud.y, i, cloud.y.back()), splat(y));
        return line(shift, -0.5, mul_add(u, u, hn::Mul(v, v)));
      },
      [&](std::size_t i, Vec exponent)
          HWY_ATTR { sum.add(i, hn::Mul(exp_down(exponent), load_or(cloud.w, i, 0))); });
  return sum.total();
}

}  // namespace pdr::chebyshev::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr::chebyshev {

const Series& nodes() {
  static const Series places = [] {
    Series s;
    for (std::size_t k = 0; k < kTerms / 2; ++k) {
      s[k] = math::cos_pi((static_cast<double>(k) + 0.5) / kTerms);
      s[k + kTerms / 2] = -s[k];
    }
    return s;
  }();
  return places;
}

const Square& from_nodes() {
  static const Square matrix = [] {
    Square m;
    for (std::size_t k = 0; k < kTerms; ++k) {
      m[k] = basis(nodes()[k]);
      for (std::size_t j = 0; j < kTerms; ++j) m[k][j] *= (j == 0 ? 1.0 : 2.0) / kTerms;
    }
    return m;
  }();
  return matrix;
}

HWY_EXPORT(add_product);
HWY_EXPORT(add_transposed_product);
HWY_EXPORT(moments);
HWY_EXPORT(evaluate);
HWY_EXPORT(sum_directly);

void add_product(const Series* a, std::size_t rows, const Square& b, Series* c) {
  HWY_DYNAMIC_DISPATCH(add_product)(a, rows, b, c);
}

void add_transposed_product(const Series* a, const Series* b, std::size_t rows, Square& c) {
  HWY_DYNAMIC_DISPATCH(add_transposed_product)(a, b, rows, c);
}

Square moments(const Cloud& cloud) { return HWY_DYNAMIC_DISPATCH(moments)(cloud); }

void evaluate(const Square& polynomial, Doubles x, Doubles y, double* values) {
  HWY_DYNAMIC_DISPATCH(evaluate)(polynomial, x, y, values);
}

double sum_directly(const Cloud& cloud, double x, double y, double shift) {
  return HWY_DYNAMIC_DISPATCH(sum_directly)(cloud, x, y, shift);
}

}  // namespace pdr::chebyshev
#endif
