// What the core promises its host: bounded memory, and nothing leaked when it is stopped.
#include <gtest/gtest.h>

#include <algorithm>
#include <unordered_map>

#include "core/support.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr::test {
namespace {

struct Cancelled {};

class MeteredHost : public testing::Test {
 protected:
  void SetUp() override {
    held = peak = 0;
    steps_left = SIZE_MAX;
    host = {.allocate =
                [](std::size_t bytes) {
                  step();
                  peak = std::max(peak, held += bytes);
                  void* memory = ::operator new(bytes);
                  sizes[memory] = bytes;
                  return memory;
                },
            .release =
                [](void* memory) {
                  held -= sizes.extract(memory).mapped();
                  ::operator delete(memory);
                },
            .poll = step};
  }

  void TearDown() override {
    host = original_;
    EXPECT_EQ(held, 0U);
  }

  static void step() {
    if (steps_left-- == 0) throw Cancelled();
  }

  static inline std::unordered_map<void*, std::size_t> sizes;
  static inline std::size_t held;
  static inline std::size_t peak;
  static inline std::size_t steps_left;

 private:
  Host original_ = host;
};

TEST_F(MeteredHost, AWindowNeedsAtMost48BytesARow) {
  constexpr std::size_t kRows = 200000;
  constexpr std::size_t kFixed = 1 << 18;
  for (const char* options : {"", "scale=log"}) {
    Column column = column_of(draw("lognormal", kRows, 1), parse_options(options));
    column.flag(0, 0.05);
    column.rank(0);
    column.density(0);
    EXPECT_LE(peak, 48 * kRows + kFixed) << options;
  }
}

TEST_F(MeteredHost, AnAggregateNeedsMemoryOnlyForDistinctValues) {
  Accumulator values;
  const Values rows = draw("rounded", 100000, 1);
  for (int pass = 0; pass < 20; ++pass) {
    for (const double x : rows) values.add(x);
  }
  EXPECT_EQ(values.tally().rows, 2e6);
  EXPECT_LE(peak, 200000U);
}

TEST_F(MeteredHost, StoppingAtAnyPointLeaksNothing) {
  const Values rows = draw("cauchy", 5000, 1);
  std::size_t stops = 0;
  for (bool finished = false; !finished; ++stops) {
    steps_left = stops;
    try {
      Fitted fitted(rows);
      most_probable_range(fitted.fit, 0.9);
      fitted.fit.rank(0.123);
      finished = true;
    } catch (const Cancelled&) {
      ASSERT_EQ(held, 0U);
    }
  }
  EXPECT_GT(stops, 100U);
}

}  // namespace
}  // namespace pdr::test
