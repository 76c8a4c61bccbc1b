#include "core/gauss/kernels.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/support.hpp"

namespace pdr::test {
namespace {

// A lone source at the target leaves only exp(shift).
TEST(GaussKernels, TheirExponentialKeepsItsStatedError) {
  const Values at = {0};
  const Values weight = {1};
  EXPECT_EQ(gauss::sum_directly(at, weight, 1, 0, 0), 1);
  for (const double u : draw("uniform", 200000, 1)) {
    const double x = -600 * u * u * u;
    const long double ratio = gauss::sum_directly(at, weight, 1, 0, x) / expl(x);
    ASSERT_LT(std::abs(ratio - 1), (3 - x) * 0x1p-52) << x;
  }
}

}  // namespace
}  // namespace pdr::test
