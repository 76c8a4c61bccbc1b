#include "core/support.hpp"

#include <gtest/gtest.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "core/base/error.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr::test {

Values integers(int from, int to) {
  Values values;
  for (int i = from; i <= to; ++i) values.push_back(i);
  return values;
}

Values repeated(double value, std::size_t count) { return Values(count, value); }

Values operator+(Values a, const Values& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

const std::vector<std::string>& shapes() {
  static const std::vector<std::string> names = {"normal",  "lognormal", "cauchy", "exponential",
                                                 "uniform", "rounded",   "spike",  "clusters"};
  return names;
}

Values draw(const std::string& shape, std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto uniform = [&] { return (static_cast<double>(random() >> 11) + 0.5) * 0x1p-53; };
  const auto normal = [&] {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  };
  const auto one = [&]() -> double {
    if (shape == "normal") return normal();
    if (shape == "lognormal") return std::exp(2 * normal());
    if (shape == "cauchy") return std::tan(std::numbers::pi * uniform());
    if (shape == "exponential") return -std::log(uniform());
    if (shape == "uniform") return uniform();
    if (shape == "rounded") return std::round(100 * std::exp(normal() / 2)) / 100;
    if (shape == "spike") return uniform() < 0.4 ? 1e-9 * normal() : normal();
    if (shape == "clusters") {
      const double centre = std::pow(10, std::floor(6 * std::pow(uniform(), 12)));
      return centre + normal();
    }
    throw std::invalid_argument(shape);
  };
  Values values(count);
  std::ranges::generate(values, one);
  return values;
}

void on_every_target(const std::function<void()>& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

long double direct_density(const Values& rows, double h, double x) {
  long double sum = 0;
  for (const double row : rows) {
    const auto u = static_cast<double>((static_cast<long double>(x) - row) / h);
    if (std::abs(u) < 38) sum += std::exp(-u * u / 2);
  }
  return sum / rows.size() / h / std::sqrt(2 * std::numbers::pi_v<long double>);
}

long double direct_log_sum(const Values& rows, double h, double x, std::size_t skip) {
  const auto exponent = [&](std::size_t j) {
    const long double u = (static_cast<long double>(x) - rows[j]) / h;
    return j == skip ? -HUGE_VALL : -u * u / 2;
  };
  long double largest = -HUGE_VALL;
  for (std::size_t j = 0; j < rows.size(); ++j) largest = std::max(largest, exponent(j));
  long double sum = 0;
  for (std::size_t j = 0; j < rows.size(); ++j) {
    if (exponent(j) > largest - 60) sum += std::exp(static_cast<double>(exponent(j) - largest));
  }
  return largest + std::log(sum);
}

Column column_of(const Values& rows, const Options& options) {
  return {Vector<double>(rows.begin(), rows.end()), options};
}

Values flagged(const Values& rows, double level, const Options& options) {
  Column column = column_of(rows, options);
  Values values;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (column.flag(i, level).value()) values.push_back(rows[i]);
  }
  return values;
}

Fitted::Fitted(const Values& rows, const Options& options)
    : tally(tally_of_rows(rows)), fit(tally.sample(), options) {}

std::string to_text(const Ranges& ranges) {
  std::string text;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    text += (i > 0 ? ",[" : "[") + pdr::to_text(ranges.lows[i]) + "," +
            pdr::to_text(ranges.highs[i]) + "]";
  }
  return "{" + text + "}";
}

std::string mpr(const Values& rows, double fraction, const Options& options) {
  Fitted fitted(rows, options);
  return to_text(most_probable_range(fitted.fit, fraction));
}

}  // namespace pdr::test
