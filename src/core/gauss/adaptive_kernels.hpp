// The inner loops of the Gauss sums whose bandwidth varies. As in kernels.hpp, a source at x
// with weight w adds w exp(-u^2 / 2) at t, where u = (t - x) / h.
#pragma once

#include <span>

#include "core/gauss/kernels.hpp"

namespace pdr::gauss {

// The sum at t over the sources whose own bandwidth h is below `widest`.
double sum_varying(Doubles x, Doubles w, Doubles h, double t, double widest);

// The sums at targets t with their own bandwidths h, by one series about (t0, h0). The series
// gives twelve digits for targets within h0 / 8 of t0, and bandwidths within 2.5% of h0.
void sum_around(Doubles x, Doubles w, double t0, double h0, Doubles t, Doubles h,
                std::span<double> sums);

}  // namespace pdr::gauss
