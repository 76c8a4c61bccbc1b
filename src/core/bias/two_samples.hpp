#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/model/codec.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr {

// The values of the rows that pass some test, and of those that do not.
class TwoSamples {
 public:
  Accumulator& side(bool passes) { return sides_[passes ? 1 : 0]; }
  Sample sample(bool passes) { return side(passes).tally().sample(); }

  void write(ByteWriter& writer) {
    for (Accumulator& each : sides_) put_sample(writer, each.tally().sample());
  }

  void merge(ByteReader& reader) {
    for (Accumulator& each : sides_) each.add(read_tally(reader));
  }

 private:
  std::array<Accumulator, 2> sides_;
};

// Calls visit(value, rows of a, rows of b) for each value of either sample, in ascending order.
template <class Visit>
void for_each_value(const Sample& a, const Sample& b, Visit visit) {
  std::size_t i = 0;
  std::size_t j = 0;
  for (std::size_t step = 0; i < a.size() && j < b.size(); ++step) {
    const double x = a.values[i];
    const double y = b.values[j];
    const auto in_a = static_cast<int>(x <= y);
    const auto in_b = static_cast<int>(y <= x);
    visit(std::min(x, y), a.counts[i] * in_a, b.counts[j] * in_b);
    i += in_a;
    j += in_b;
    poll_at(step);
  }
  for (; i < a.size(); poll_at(i++)) visit(a.values[i], a.counts[i], 0.0);
  for (; j < b.size(); poll_at(j++)) visit(b.values[j], 0.0, b.counts[j]);
}

}  // namespace pdr
