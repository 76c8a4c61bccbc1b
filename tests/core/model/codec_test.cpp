#include "core/model/codec.hpp"

#include <gtest/gtest.h>

#include "core/base/error.hpp"
#include "core/support.hpp"

namespace pdr::test {
namespace {

std::string bytes_of(const Values& rows) {
  const Fitted fitted(rows);
  const Encoder encoder(fitted.tally.sample(), {});
  std::string bytes(encoder.size(), '\0');
  encoder.write(bytes.data());
  return bytes;
}

TEST(Codec, KeepsEveryValueAndCount) {
  for (const std::string& shape : shapes()) {
    for (const Values& extra : {Values{}, Values{-1e308, 5e-324, 0.1 + 0.2, 1e308}}) {
      const Values rows = draw(shape, 1000, 7) + extra;
      const Tally tally = decode(bytes_of(rows)).tally;
      EXPECT_EQ(tally.values, Fitted(rows).tally.values) << shape;
      EXPECT_EQ(tally.counts, Fitted(rows).tally.counts) << shape;
    }
  }
}

TEST(Codec, IsCompact) {
  EXPECT_LT(bytes_of(draw("normal", 100000, 1)).size(), 6.5 * 100000);
  const Values rounded = draw("rounded", 100000, 1);
  EXPECT_LT(bytes_of(rounded).size(), 100 + 4 * Fitted(rounded).tally.values.size());
}

TEST(Codec, RefusesBytesThatAreCutOrChanged) {
  const std::string bytes = bytes_of(draw("normal", 20, 1));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_THROW(decode(bytes.substr(0, at)), Error);
    for (int bit = 0; bit < 8; ++bit) {
      std::string changed = bytes;
      changed[at] = static_cast<char>(changed[at] ^ 1 << bit);
      EXPECT_THROW(decode(changed), Error) << at;
    }
  }
}

}  // namespace
}  // namespace pdr::test
