// Beyond 2^53 a double no longer holds every whole number, so different bigints or numerics may be
// read as one. That is harmless while they are spread over many doubles, as a day's timestamps in
// nanoseconds are. This finds the groups where it is not.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/base/bytes.hpp"
#include "core/base/memory.hpp"

namespace pdr {

// Keeps the large values with the smallest hashes (a bottom-k sketch). They are an even sample of
// the distinct ones, which is the same for any order of the rows and any split between workers.
class CollapseCheck {
 public:
  static constexpr double kLarge = 0x1p53;

  static bool is_large(double x) { return std::abs(x) >= kLarge && std::isfinite(x); }

  // A large value as it was rounded, and a hash of it as it was given.
  void add(double rounded, std::uint64_t hash, double count = 1);

  // Throws if most of a group's rows are large, and most of their distinct values lie within 100
  // neighbouring doubles, where two have become one.
  void check(double rows) const;

  void write(ByteWriter& writer) const;
  void merge(ByteReader& reader);

 private:
  struct Value {
    std::uint64_t hash;
    double rounded;

    auto operator<=>(const Value&) const = default;  // NOLINT(*-use-nullptr): a false alarm
  };

  Vector<Value> sample_;  // ascending
  double large_rows_ = 0;
};

}  // namespace pdr
