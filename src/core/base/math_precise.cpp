// The functions of math.hpp that no inner loop calls. Each sums a plain series or a continued
// fraction in double-double arithmetic to about twenty digits, and rounds once at the end.
// "A&S" is Abramowitz and Stegun 1964, "Handbook of Mathematical Functions".
#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#include "core/base/double_double.hpp"
#include "core/base/math.hpp"

namespace pdr::math {
namespace {

constexpr DoubleDouble kLn2{std::numbers::ln2, 2.3190468138462996e-17};
constexpr DoubleDouble kLn10{std::numbers::ln10, -2.1707562233822494e-16};
constexpr DoubleDouble kPi{std::numbers::pi, 1.2246467991473532e-16};
constexpr DoubleDouble kRootPi{1.772453850905516, -7.666586499825799e-17};
constexpr DoubleDouble kRoot2{std::numbers::sqrt2, -9.667293313452913e-17};
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kWidestExponent = 750;  // beyond it, exp() is 0 or infinite

// A power series whose k-th coefficient is ratio(k) times the one before, starting from 1.
template <std::size_t kTerms>
class PowerSeries {
 public:
  template <class Ratio>
  constexpr explicit PowerSeries(Ratio ratio) {
    coefficients_[0] = 1;
    for (std::size_t k = 1; k < kTerms; ++k) {
      coefficients_[k] = coefficients_[k - 1] * ratio(static_cast<double>(k));
    }
  }

  // The terms after the first `large` must be small enough to sum in plain doubles.
  [[nodiscard]] DoubleDouble at(DoubleDouble x, std::size_t large) const {
    double tail = 0;
    for (std::size_t k = kTerms; k-- > large;) tail = tail * x.high + coefficients_[k].high;
    DoubleDouble sum = tail;
    for (std::size_t k = large; k-- > 0;) sum = sum * x + coefficients_[k];
    return sum;
  }

 private:
  std::array<DoubleDouble, kTerms> coefficients_;
};

constexpr DoubleDouble over(double a, double b) { return DoubleDouble(a) / b; }

// exp(x), and as series in x^2: atanh(x) / x, sin(x) / x and erf(x) exp(x^2) sqrt(pi) / (2 x).
constexpr PowerSeries<17> kExp([](double k) { return over(1, k); });
constexpr PowerSeries<14> kAtanh([](double k) { return over(2 * k - 1, 2 * k + 1); });
constexpr PowerSeries<13> kSin([](double k) { return over(-1, 2 * k * (2 * k + 1)); });
constexpr PowerSeries<38> kErf([](double k) { return over(2, 2 * k + 1); });  // A&S 7.1.6

// factor exp(x), where exp(x) alone may be out of range.
DoubleDouble precise_exp(DoubleDouble x, DoubleDouble factor = 1) {
  const int k = static_cast<int>(std::lround(x.high * std::numbers::log2e));
  const DoubleDouble reduced = kExp.at(x - kLn2 * k, 5) * factor;
  return {std::ldexp(reduced.high, k), std::ldexp(reduced.low, k)};
}

// For x positive and finite.
DoubleDouble precise_log(double x) {
  int k = 0;
  double fraction = std::frexp(x, &k);
  if (fraction < std::numbers::sqrt2 / 2) {
    fraction *= 2;
    --k;
  }
  const DoubleDouble s = (fraction - 1) / DoubleDouble::sum(fraction, 1);
  return kLn2 * k + s * 2 * kAtanh.at(s * s, 3);
}

double log_in_base(DoubleDouble log_of_base, double x) {
  return x > 0 && x < HUGE_VAL ? (precise_log(x) / log_of_base).high : log(x);
}

// The series for erf serves below this, and the continued fraction for erfc from here on.
constexpr double kTail = 2;

// erf(x) over its own derivative.
DoubleDouble scaled_erf(double x) { return kErf.at(DoubleDouble::product(x, x), 18) * x; }

// erfc(x) over the derivative of erf, by Laplace's continued fraction (A&S 7.1.14).
DoubleDouble scaled_erfc(double x) {
  constexpr int kLarge = 3;
  double tail = x;
  for (int k = 12 + static_cast<int>(240 / (x * x)); k > kLarge; --k) tail = x + 0.5 * k / tail;
  DoubleDouble fraction = tail;
  for (int k = kLarge; k > 0; --k) fraction = x + 0.5 * k / fraction;
  return 0.5 / fraction;
}

// Halley's step from x towards the root of erfc(x) = q.
double step_to_root(double x, double q) {
  const DoubleDouble square = DoubleDouble::product(x, x);
  const DoubleDouble newton =
      x < kTail ? precise_exp(square, DoubleDouble::sum(1, -q) * kRootPi * 0.5) - scaled_erf(x)
                : scaled_erfc(x) - precise_exp(square + precise_log(q), kRootPi * 0.5);
  return newton.high / (1 - x * newton.high);
}

}  // namespace

double exp2(double x) { return std::abs(x) < 1100 ? precise_exp(kLn2 * x).high : exp(x); }
double log2(double x) { return log_in_base(kLn2, x); }
double log10(double x) { return log_in_base(kLn10, x); }

double pow(double x, double y) {
  const double base = std::abs(x);
  if (y == 0 || x == 1) return 1;
  if (x < 0 && std::isfinite(x) && y != std::floor(y)) return kNaN;
  const double sign = std::signbit(x) && std::abs(std::fmod(y, 2)) == 1 ? -1 : 1;
  if (base == 1) return sign;
  const double rough = y * log(base);
  if (!(std::abs(rough) < kWidestExponent)) return sign * exp(rough);
  return sign * precise_exp(precise_log(base) * y).high;
}

double cos_pi(double x) {
  const DoubleDouble angle = kPi * DoubleDouble::sum(0.5, -std::abs(std::remainder(x, 2)));
  return (angle * kSin.at(angle * angle, 5)).high;
}

double erfc(double x) {
  if (std::isnan(x)) return x;
  if (x * x > kWidestExponent) return x > 0 ? 0 : 2;
  const DoubleDouble exponent = -DoubleDouble::product(x, x);
  if (std::abs(x) < kTail) return (1 - precise_exp(exponent, scaled_erf(x) * 2 / kRootPi)).high;
  const DoubleDouble tail = precise_exp(exponent, scaled_erfc(std::abs(x)) * 2 / kRootPi);
  return (x > 0 ? tail : 2 - tail).high;
}

double normal_quantile(double p) {
  if (p == 0.5) return 0;
  const double tail = std::min(p, 1 - p);
  if (!(tail > 0)) return tail == 0 ? std::copysign(HUGE_VAL, p - 0.5) : kNaN;
  // Hastings's approximation (A&S 26.2.23) has three digits, and each of two steps triples them.
  const double t = std::sqrt(-2 * log(tail));
  const double rough = t - (2.515517 + t * (0.802853 + t * 0.010328)) /
                               (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  double x = rough / std::numbers::sqrt2;
  x += step_to_root(x, 2 * tail);
  return std::copysign((DoubleDouble::sum(x, step_to_root(x, 2 * tail)) * kRoot2).high, p - 0.5);
}

}  // namespace pdr::math
