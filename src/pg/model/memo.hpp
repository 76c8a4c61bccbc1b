// One small fact about each model that a call site has met. A join hands over the same models again
// and again, and this finds them in one step.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <utility>

#include "core/base/bytes.hpp"
#include "pg/runtime/arguments.hpp"

extern "C" {
#include <access/xact.h>
}

namespace pdr::pg {

// What tells a model from others without reading it: its TOAST pointer, or else its digest.
inline std::optional<Digest> name_of(Datum model) {
  const auto* value = reinterpret_cast<const varlena*>(DatumGetPointer(model));
  if (VARATT_IS_EXTERNAL_ONDISK(value)) {
    varatt_external pointer;
    std::memcpy(&pointer, VARDATA_EXTERNAL(value), sizeof pointer);
    return Digest{pointer.va_valueid, pointer.va_toastrelid};
  }
  if (VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value)) return std::nullopt;
  return unchecked_digest({VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)});
}

template <class Value>
class Memo {
 public:
  // A TOAST id can be reused once its row is gone, so a memo lasts for one statement and role.
  static Memo& of(CallSite& site) {
    auto& memo = site.state<Memo>();
    const std::pair scope(GetCurrentStatementStartTimestamp(), GetUserId());
    if (std::exchange(memo.scope_, scope) != scope) memo.clear();
    memo.memory_ = site.context();
    return memo;
  }

  const Value* find(const Digest& name) {
    if (used_ == 0) return nullptr;
    const Slot& slot = slot_for(name);
    return slot.taken ? &slot.value : nullptr;
  }

  void put(const Digest& name, const Value& value) {
    if (used_ == kMost) clear();
    if (3 * used_ >= slots_.size()) grow();
    Slot& slot = slot_for(name);
    used_ += slot.taken ? 0 : 1;
    slot = {name, value, true};
  }

  // What make() gives, remembered if there is a name.
  template <class Make>
  Value find_or_put(const std::optional<Digest>& name, Make make) {
    if (const Value* known = name ? find(*name) : nullptr) return *known;
    const Value value = make();
    if (name) put(*name, value);
    return value;
  }

 private:
  static constexpr std::size_t kMost = 1 << 16;

  struct Slot {
    Digest name{};
    Value value{};
    bool taken = false;
  };

  Slot& slot_for(const Digest& name) {
    for (std::size_t i = name[0] * 0x9E3779B97F4A7C15 >> 32;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if ((slot.name[0] == name[0] && slot.name[1] == name[1]) || !slot.taken) return slot;
    }
  }

  void grow() {
    const MemoryScope scope(memory_);
    const std::size_t size = slots_.empty() ? 4 : 4 * slots_.size();
    for (const Slot& slot : std::exchange(slots_, Vector<Slot>(size))) {
      if (slot.taken) slot_for(slot.name) = slot;
    }
  }

  void clear() {
    release(slots_);
    used_ = 0;
  }

  std::pair<TimestampTz, Oid> scope_;
  MemoryContext memory_ = nullptr;
  Vector<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace pdr::pg
