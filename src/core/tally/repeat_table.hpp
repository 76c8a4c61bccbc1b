#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/memory.hpp"
#include "core/tally/tally.hpp"

namespace pdr {

// Counts values in a hash table while that beats sorting them, which it does on rounded data.
class RepeatTable {
 public:
  // Counts the finite values and returns true, or counts none of them once
  // they have proved to repeat too seldom.
  bool absorb(Doubles values);

  [[nodiscard]] bool empty() const { return used_ == 0; }

  // The counts so far, which leaves the table empty.
  Tally take();

 private:
  struct Slot {
    double value;
    std::int64_t count;  // 0 in a free slot
  };

  Slot& slot_for(double value);
  void grow();

  Vector<Slot> slots_;
  std::uint32_t used_ = 0;
  std::uint8_t shift_ = 0;
  bool declined_ = false;
};

}  // namespace pdr
