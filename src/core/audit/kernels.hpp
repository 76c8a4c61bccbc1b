// The inner loops of an audit, compiled for each SIMD target and chosen at run time. Each row's
// result has the same bits on all of them.
#pragma once

#include <cstdint>

#include "core/base/memory.hpp"

namespace pdr::audit_kernels {

using Floats = std::span<const float>;

// The numbers as floats within +-limit, and 0 for NaN.
void narrow(Doubles numbers, double limit, float* results);

// For each number, 1 more than the edges below it; but 0 where `absent_if_nan` is NaN.
void find_bins(Floats numbers, Doubles absent_if_nan, Floats edges, std::uint8_t* bins);

double dot(Floats a, Floats b);

// sums += factor * (x - knot), with the difference held within [low, high].
void add_term(Floats x, float knot, float low, float high, float factor, float* sums);

// variances += (size * strain)^2
void add_squares(Floats strains, float size, float* variances);

// Turns variances into scales, sqrt((base + variance) factor + least + rounding^2), and `factors`
// into the deviations of the values from the means, in those scales. NaN gives a deviation of 0.
void standardise(Floats values, Floats means, Floats roundings, float base, float least,
                 float* variances, float* factors);

}  // namespace pdr::audit_kernels
