// Chebyshev series on [-1, 1] and on its square, and the inner loops of the joint sums. The loops
// are compiled for each SIMD target and chosen at run time.
//
// Within a cell a Gaussian kernel is very nearly a short Chebyshev series in each coordinate. So
// moments() reduces a cell's points to a matrix, products of matrices carry the moments to the
// cells nearby, and evaluate() reads the sum at each point (Fong and Darve 2009, "The black-box
// fast multipole method").
#pragma once

#include <array>
#include <cstddef>

#include "core/base/memory.hpp"

namespace pdr::chebyshev {

// On a cell two bandwidths wide, this many terms give a Gaussian kernel to 1e-11 of its peak.
constexpr std::size_t kTerms = 16;

using Series = std::array<double, kTerms>;
using Square = std::array<Series, kTerms>;  // [x term][y term]

// T_0(s) to T_15(s).
inline Series basis(double s) {
  Series t;
  t[0] = 1;
  t[1] = s;
#pragma GCC unroll 8
  for (std::size_t k = 1; k < kTerms / 2; ++k) {
    t[2 * k] = 2 * t[k] * t[k] - 1;
    t[2 * k + 1] = 2 * t[k] * t[k + 1] - s;
  }
  return t;
}

inline double dot(const Series& a, const Series& b) {
  std::array<double, 4> sums{};
#pragma GCC unroll 4
  for (std::size_t k = 0; k < kTerms; k += 4) {
    for (std::size_t j = 0; j < 4; ++j) sums[j] += a[k + j] * b[k + j];
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

// The nodes at which a series is fitted, and the matrix that turns a row of values at the nodes
// into the series. The second half of the nodes mirrors the first.
const Series& nodes();
const Square& from_nodes();

// c += a b, where a has `rows` rows and b has kTerms.
void add_product(const Series* a, std::size_t rows, const Square& b, Series* c);

// c += transpose(a) b, where both have `rows` rows.
void add_transposed_product(const Series* a, const Series* b, std::size_t rows, Square& c);

// Weighted points of the square, or of the plane.
struct Cloud {
  Doubles x;
  Doubles y;
  Doubles w;
};

// The weighted sums of T_i(x) T_j(y).
Square moments(const Cloud& cloud);

// The polynomial's value at each point (x[i], y[i]).
void evaluate(const Square& polynomial, Doubles x, Doubles y, double* values);

// The weighted sum of exp(shift - d^2 / 2), d being each point's distance from (x, y).
double sum_directly(const Cloud& cloud, double x, double y, double shift = 0);

}  // namespace pdr::chebyshev
