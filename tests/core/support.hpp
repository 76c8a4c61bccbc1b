// Synthetic data, and the method written as plainly as possible, for the tests to compare with.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/fit/column.hpp"
#include "core/fit/fit.hpp"

namespace pdr::test {

using Values = std::vector<double>;

Values integers(int from, int to);
Values repeated(double value, std::size_t count);
Values operator+(Values a, const Values& b);

// Seeded synthetic data: normal, lognormal, cauchy, exponential, uniform, rounded, spike and
// clusters.
const std::vector<std::string>& shapes();
Values draw(const std::string& shape, std::size_t count, std::uint64_t seed);

// Runs the check once for each SIMD target that this machine has, the scalar one included.
void on_every_target(const std::function<void()>& check);

long double direct_density(const Values& rows, double h, double x);

// ln of the kernel sum at x over all rows, but for the one at `skip`.
long double direct_log_sum(const Values& rows, double h, double x, std::size_t skip = SIZE_MAX);

Column column_of(const Values& rows, const Options& options = {});
Values flagged(const Values& rows, double level, const Options& options = {});

// A fit that owns its tally.
struct Fitted {
  explicit Fitted(const Values& rows, const Options& options = {});
  Tally tally;
  Fit fit;
};

// As SQL prints it.
std::string to_text(const Ranges& ranges);
std::string mpr(const Values& rows, double fraction, const Options& options = {});

}  // namespace pdr::test
