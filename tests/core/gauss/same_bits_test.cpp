// The SQL functions are IMMUTABLE, so their answers must not depend on the processor.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <map>
#include <random>
#include <string>

#include "core/audit/table_support.hpp"
#include "core/fit/compare.hpp"
#include "core/fit/inference.hpp"
#include "core/joint/region.hpp"
#include "core/joint_support.hpp"

namespace pdr::test {
namespace {

struct Digest {
  std::uint64_t bits = 0;

  void add(double x) {
    bits = (std::rotl(bits, 29) ^ (std::isnan(x) ? 1 : std::bit_cast<std::uint64_t>(x))) *
           0x9E37'79B9'7F4A'7C15;
  }

  void add(Doubles xs) {
    for (const double x : xs) add(x);
  }
};

// Positive and rounded to a billionth, with a dense core, a long tail and one gross error. Made by
// arithmetic alone, since draw() depends on the C library.
Values long_tailed(std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto uniform = [&] { return static_cast<double>((random() >> 11) + 1) * 0x1p-53; };
  Values values(count);
  for (double& x : values) {
    x = uniform();
    x += uniform();
    x = std::ceil(1e9 * x / std::sqrt(uniform())) / 1e9;
  }
  values[0] = 1e6;
  values[1] = values[2];
  return values;
}

std::uint64_t digest_of_column(std::size_t count, const Options& options) {
  const Values rows = long_tailed(count, 1);
  Fitted fitted(rows, options);
  Fit& fit = fitted.fit;
  Digest digest;
  digest.add(fit.bandwidth());
  digest.add(fit.estimator().scores());
  for (const double x : rows + long_tailed(50, 2)) {
    digest.add(fit.density(x));
    digest.add(fit.rank(x));
  }
  const BinnedRows bins(fit);
  digest.add(density_stderr(fit, bins, 1));
  digest.add(density_test(fit, bins, 1, 1.5));
  const Ranges ranges = most_probable_range(fit, 0.9);
  digest.add(ranges.lows);
  digest.add(ranges.highs);
  for (const Comparison& rule : compare(fit, 0.05)) digest.add(rule.high.value_or(0));
  return digest.bits;
}

std::uint64_t digest_of_points(std::size_t count, const Options& options) {
  const Pairs pairs{long_tailed(count, 1), long_tailed(count, 2)};
  const auto fit = fit_of(pairs, options);
  Digest digest;
  digest.add(fit->scores());
  const Pairs others{long_tailed(50, 3), long_tailed(50, 4)};
  for (std::size_t i = 0; i < others.size(); ++i) {
    digest.add(fit->density(others.at(i)));
    digest.add(fit->rank(others.at(i)));
  }
  for (const Outline& outline : most_probable_region(*fit, 0.8)) {
    for (const Point2d vertex : outline.vertices) digest.add(Values{vertex.x, vertex.y});
  }
  return digest.bits;
}

std::uint64_t digest_of_audit(std::size_t count) {
  const Values a = long_tailed(count, 1);
  Values b = long_tailed(count, 2);
  Values product(count);
  for (std::size_t i = 0; i < count; ++i) {
    b[i] += a[i] > 2 ? 3 * a[i] : 0;
    product[i] = a[i] * b[i];
  }
  const Batch table = batch_of({a, b, product});
  TableModel model = model_of(table);
  Digest digest;
  for (const char byte : model.bytes()) digest.add(byte);
  digest.add(scores_of(model, table));
  return digest.bits;
}

// The sizes reach the direct sums, the series and the trees, and leave vectors partly filled.
std::map<std::string, std::uint64_t> digests() {
  std::map<std::string, std::uint64_t> all;
  for (const std::size_t count : {5, 43, 301, 9001}) {
    const std::string rows = " on " + std::to_string(count) + " rows";
    for (const char* options :
         {"", "scale=log", "period=7", "kernel=uniform", "discrete=true", "bandwidth=20",
          "adaptive=knn", "adaptive=variable", "adaptive=variable_unscaled", "selector=normal",
          "selector=ucv", "selector=bcv", "selector=ccv", "selector=mcv", "selector=tcv",
          "selector=mlcv", "selector=amise"}) {
      all[options + rows] = digest_of_column(count, parse_options(options));
    }
    for (const char* options : {"", "scale=log", "period=7", "adjust=5"}) {
      all["joint " + (options + rows)] = digest_of_points(count, parse_options(options));
    }
    all["audit" + rows] = digest_of_audit(count);
  }
  return all;
}

TEST(SameBits, OnEverySimdTarget) {
  const auto expected = digests();
  on_every_target([&] {
    for (const auto& [name, bits] : digests()) EXPECT_EQ(bits, expected.at(name)) << name;
  });
}

// glibc picks its variants of exp, log and pow as a process starts. A death test in the
// "threadsafe" style starts this program afresh, and the child finds the parent's digest set.
TEST(SameBits, WhenTheCLibraryHasNoFusedMultiplyAdd) {
  std::uint64_t all = 0;
  for (const auto& [name, bits] : digests()) all += bits;
  const std::string own = std::to_string(all);
  setenv("PDR_PARENT_DIGEST", own.c_str(), 0);
  setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX2_Usable,-FMA_Usable", 1);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(own == std::getenv("PDR_PARENT_DIGEST") ? 0 : 1),
              testing::ExitedWithCode(0), "");
  unsetenv("GLIBC_TUNABLES");
  unsetenv("PDR_PARENT_DIGEST");
}

}  // namespace
}  // namespace pdr::test
