#include "core/model/codec.hpp"

#include <gtest/gtest.h>

#include "core/base/error.hpp"
#include "core/model/base64.hpp"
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

TEST(Codec, RefusesTextThatIsCutOrChanged) {
  const std::string bytes = bytes_of(draw("normal", 20, 1));
  std::string text(base64_size(bytes.size()), '\0');
  write_base64(bytes, text.data());
  const auto read = [](const std::string& given) {
    const Vector<char> raw = read_base64(given);
    return decode({raw.data(), raw.size()}).tally.rows;
  };
  EXPECT_EQ(read(" " + text + "\r\n"), 20);
  for (std::size_t at = 0; at < text.size(); ++at) {
    EXPECT_THROW(read(text.substr(0, at)), Error);
    for (int bit = 0; bit < 8; ++bit) {
      std::string changed = text;
      changed[at] = static_cast<char>(changed[at] ^ 1 << bit);
      EXPECT_THROW(read(changed), Error) << changed;
    }
  }
}

}  // namespace
}  // namespace pdr::test
