#include "core/tally/repeat_table.hpp"

#include <bit>
#include <cmath>
#include <utility>

namespace pdr {
namespace {

constexpr std::size_t kFewestSlots = 1 << 11;
constexpr std::size_t kMostValues = 1 << 15;  // a larger table falls out of the cache

}  // namespace

inline RepeatTable::Slot& RepeatTable::slot_for(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  std::size_t i = ((bits ^ bits >> 29) * 0x9E3779B97F4A7C15) >> shift_;
  while (slots_[i].value != value && slots_[i].count != 0) i = (i + 1) & (slots_.size() - 1);
  return slots_[i];
}

void RepeatTable::grow() {
  const std::size_t size = slots_.empty() ? kFewestSlots : 2 * slots_.size();
  const Vector<Slot> old = std::exchange(slots_, Vector<Slot>(size, Slot{0, 0}));
  shift_ = static_cast<std::uint8_t>(std::countl_zero(std::uint64_t{size}) + 1);
  for (const Slot& slot : old) {
    if (slot.count != 0) slot_for(slot.value) = slot;
  }
}

bool RepeatTable::absorb(Doubles values) {
  if (declined_) return false;
  if (slots_.empty()) grow();
  const std::size_t before = used_;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    Slot& slot = slot_for(value + 0.0);
    if (slot.count++ > 0) continue;
    slot.value = value + 0.0;
    if (++used_ * std::size_t{2} > slots_.size()) grow();
  }
  declined_ = used_ > kMostValues || (used_ - before) * 20 > values.size() * 19;
  return true;
}

Tally RepeatTable::take() {
  Vector<double> values(used_ + 1);
  Vector<double> counts(used_ + 1);
  std::size_t size = 0;
  for (const Slot& slot : slots_) {
    values[size] = slot.value;
    counts[size] = static_cast<double>(slot.count);
    size += slot.count != 0 ? 1 : 0;
  }
  release(slots_);
  used_ = 0;
  return tally_of(Doubles(values).first(size), Doubles(counts).first(size));
}

}  // namespace pdr
