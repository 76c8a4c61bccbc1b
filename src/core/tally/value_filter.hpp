#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/base/memory.hpp"

namespace pdr {

// A Bloom filter. It rules out about 98% of the numbers that are not among its values, with one
// read of memory and a branch that the processor can predict, and so need not wait for.
class ValueFilter {
 public:
  explicit ValueFilter(Doubles values) : words_(values.size() / 4 + 1, 0) {
    for (std::size_t i = 0; i < values.size(); poll_at(++i)) {
      const Mark mark = mark_of(values[i]);
      words_[mark.word] |= mark.bits;
    }
  }

  [[nodiscard]] bool may_hold(double x) const {
    const Mark mark = mark_of(x);
    return (words_[mark.word] & mark.bits) == mark.bits;
  }

 private:
  struct Mark {
    std::size_t word;
    std::uint64_t bits;
  };

  [[nodiscard]] Mark mark_of(double x) const {
    constexpr std::uint64_t kScramble = 0x9E3779B97F4A7C15;
    auto hash = std::bit_cast<std::uint64_t>(x + 0.0);  // -0.0 becomes 0.0
    hash = (hash ^ hash >> 32) * kScramble;
    hash = (hash ^ hash >> 32) * kScramble;
    return {(hash >> 32) * words_.size() >> 32,
            std::uint64_t{1} << (hash >> 26 & 63) | std::uint64_t{1} << (hash >> 20 & 63)};
  }

  Vector<std::uint64_t> words_;
};

}  // namespace pdr
