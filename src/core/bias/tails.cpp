// Both tails are incomplete beta and gamma functions: a series near the centre, and a continued
// fraction beyond it. Boost's own return 0 where the tail underflows, and call the C library.
#include "core/bias/tails.hpp"

#include <boost/math/tools/fraction.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// b(0) + a(1) / (b(1) + a(2) / (b(2) + ...)), where term(k) is the pair a(k), b(k).
template <class Term>
double continued_fraction(Term term) {
  struct Terms {
    using result_type = std::pair<double, double>;
    result_type operator()() { return term(k++); }

    Term term;
    double k = 0;
  } terms{term};
  return boost::math::tools::continued_fraction_b(terms, 2 * kEpsilon);
}

// 1 + r(0) + r(0) r(1) + ...
template <class Ratio>
double series(Ratio ratio) {
  double sum = 1;
  double term = 1;
  for (int k = 0; term > kEpsilon * sum; ++k) sum += term *= ratio(k);
  return sum;
}

// What Stirling's formula leaves out of ln Gamma(a).
double stirling_remainder(double a) {
  double steps = 0;
  while (a < 30) {
    steps += (a + 0.5) * math::log1p(1 / a) - 1;
    ++a;
  }
  const double q = 1 / (a * a);
  return steps + (1.0 / 12 - q * (1.0 / 360 - q * (1.0 / 1260 - q / 1680))) / a;
}

}  // namespace

double log_student_tails(double t, double freedom) {
  if (t == 0) return 0;
  if (std::isinf(t)) return -HUGE_VAL;
  const double a = freedom / 2;
  const double odds = t * t / freedom;
  const double y = odds / (1 + odds);
  // The logarithm of (1 - y)^a / B(a, 1/2).
  const double log_front = (math::log(a / std::numbers::pi) - 1) / 2 + a * math::log1p(0.5 / a) +
                           stirling_remainder(a + 0.5) - stirling_remainder(a) -
                           a * math::log1p(odds);
  if (std::abs(t) < 1) {
    return math::log1p(-2 * math::exp(log_front) * std::sqrt(y) *
                       series([=](double k) { return (a + 0.5 + k) / (1.5 + k) * y; }));
  }
  // Gauss's fraction for 2F1(1/2, 1; a + 1; -1 / odds), whose terms are all positive.
  const double fraction = continued_fraction([=](double k) {
    const double above = k / 2 * (a + (k - 1) / 2);
    return std::pair(above / ((a + k - 1) * (a + k) * odds), 1.0);
  });
  return log_front - math::log(a * std::sqrt(y) * fraction);
}

double log_normal_tails(double z) { return log_student_tails(z, 1e30); }

double log_chi_squared_tail(double x, double freedom) {
  if (x <= 0) return 0;
  const double a = freedom / 2;
  const double h = x / 2;
  // The logarithm of h^a e^-h / Gamma(a).
  const double log_front = a * math::log(h / a) - (h - a) +
                           math::log(a / (2 * std::numbers::pi)) / 2 - stirling_remainder(a);
  if (h < a + 1) {
    return math::log1p(-math::exp(log_front) / a *
                       series([=](double k) { return h / (a + 1 + k); }));
  }
  return log_front - math::log(continued_fraction(
                         [=](double k) { return std::pair(k * (a - k), h + 2 * k + 1 - a); }));
}

}  // namespace pdr
