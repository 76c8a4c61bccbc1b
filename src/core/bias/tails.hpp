// Upper tails of the tests' distributions, as natural logarithms, which stay finite long after the
// p-value itself has underflowed.
#pragma once

namespace pdr {

// The chance that |T| is above |t|, for Student's T with at least one degree of freedom.
double log_student_tails(double t, double freedom);

// The same for a standard Normal variable.
double log_normal_tails(double z);

// The chance that a chi-squared variable is above x. The degrees of freedom need not be whole.
double log_chi_squared_tail(double x, double freedom);

}  // namespace pdr
