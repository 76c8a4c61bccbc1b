// The inner loops of GaussSum (sum.hpp), compiled for each SIMD target and chosen at run time.
// Throughout, a source at x with weight w adds w exp(-u^2 / 2) at t, where u = (t - x) / h.
#pragma once

#include <array>
#include <cstddef>

#include "core/base/memory.hpp"

namespace pdr::gauss {

constexpr std::size_t kTerms = 24;
constexpr int kFarthestCell = 11;
constexpr std::size_t kMostForPairs = 128;

using Series = std::array<double, kTerms>;

// The middle of a cell one bandwidth wide. `high + low` is exact, so cells far from zero are
// still a whole number of bandwidths apart.
struct Centre {
  double high;
  double low;
};

// For each of at most kMostForPairs sources, the sum at that source over all the other sources.
void sum_pairs(Doubles x, Doubles w, double h, double* sums);

// The sum at t over all the sources, times exp(shift).
double sum_directly(Doubles x, Doubles w, double h, double t, double shift);

// Taylor moments of the sources in one cell.
Series moments(Doubles x, Doubles w, double h, Centre centre);

// Adds a source cell's share to the polynomial of the cell that lies `offset` cells above it.
void translate(const Series& moments, int offset, Series& polynomial);

// A cell's polynomial at targets in that cell.
void evaluate(const Series& polynomial, Doubles t, double h, Centre centre, double* sums);

}  // namespace pdr::gauss
