// Elementary functions that give the same bits on every processor. The C library's do not: it picks
// a variant for the processor at run time, and its releases differ. So all of src calls these.
//
// They use only operations that IEEE 754 defines to the last bit, and no fused multiply-add. Each
// errs by less than one unit in the last place (ulp) unless it says otherwise, and treats zeros,
// subnormal numbers, infinities and NaN as the C function of the same name does.
#pragma once

#include <cmath>
#include <span>

namespace pdr::math {

// These take a few nanoseconds.
double exp(double x);
double log(double x);
double log1p(double x);

// The same bits as exp() and log() of each x, by SIMD. `results` has the size of x, and may be x.
void exp(std::span<const double> x, std::span<double> results);
void log(std::span<const double> x, std::span<double> results);

// To 1.5 ulp, with no overflow or underflow on the way.
double hypot(double x, double y);

// These work in double-double arithmetic, so a result that is a double, such as log10(1000), is
// exact. They take about a tenth of a microsecond, and the last two up to a few microseconds.
double exp2(double x);
double log2(double x);
double log10(double x);
double pow(double x, double y);
double cos_pi(double x);  // cos(pi x)
double erfc(double x);
double normal_quantile(double p);  // of the standard Normal distribution

}  // namespace pdr::math
