#include "core/tally/texts.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <utility>

#include "core/base/error.hpp"
#include "core/tally/tally.hpp"

namespace pdr {
namespace {

constexpr std::hash<std::string_view> kHash;

// Grows in steps that can be cancelled, which a vector's own copying of gigabytes cannot.
void append(Vector<char>& text, std::string_view more) {
  constexpr std::size_t kStep = 1 << 22;
  const auto copy = [](std::string_view from, Vector<char>& to) {
    const std::size_t start = to.size();
    to.resize(start + from.size());
    for (std::size_t done = 0; done < from.size(); done += kStep) {
      if (done > 0) poll();
      from.copy(&to[start + done], kStep, done);
    }
  };
  if (more.size() > text.capacity() - text.size()) {
    Vector<char> larger;
    larger.reserve(2 * text.size() + more.size());
    copy({text.data(), text.size()}, larger);
    text.swap(larger);
  }
  copy(more, text);
}

}  // namespace

void Texts::add(std::string_view text) {
  append(bytes_, text);
  ends_.push_back(bytes_.size());
}

inline std::size_t Dictionary::place_of(std::string_view text, std::uint32_t hash) const {
  for (std::size_t step = 0;; poll_at(++step)) {
    const std::size_t place = (hash + step) & (slots_.size() - 1);
    const Slot& slot = slots_[place];
    if (slot.number == kFree || (slot.hash == hash && texts_[slot.number] == text)) return place;
  }
}

std::optional<Index> Dictionary::find(std::string_view text) const {
  if (slots_.empty()) return std::nullopt;
  const Index number = slots_[place_of(text, static_cast<std::uint32_t>(kHash(text)))].number;
  return number == kFree ? std::nullopt : std::optional(number);
}

Index Dictionary::add(std::string_view text) {
  if (2 * size() >= slots_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(kHash(text));
  Slot& slot = slots_[place_of(text, hash)];
  if (slot.number != kFree) return slot.number;
  if (size() == kMostDistinct) {
    throw Error(Fault::too_large,
                "a group has more than " + std::to_string(kMostDistinct) + " distinct texts",
                "Use smaller groups.");
  }
  texts_.add(text);
  slot = {hash, static_cast<Index>(size() - 1)};
  return slot.number;
}

void Dictionary::grow() {
  Vector<Slot> slots(std::max<std::size_t>(8, 2 * slots_.size()));
  for (std::size_t i = 0; i < slots.size(); poll_at(++i)) slots[i] = {0, kFree};
  const std::size_t mask = slots.size() - 1;
  for (std::size_t i = 0; i < slots_.size(); poll_at(++i)) {
    if (slots_[i].number == kFree) continue;
    std::size_t place = slots_[i].hash & mask;
    while (slots[place].number != kFree) poll_at(place = (place + 1) & mask);
    slots[place] = slots_[i];
  }
  slots_.swap(slots);
}

// Sorting hashes reads memory in order, which a hash table of every key would not.
std::optional<std::size_t> find_duplicate(const Texts& keys, std::span<const Index> groups) {
  const auto group_of = [&](std::size_t i) { return groups.empty() ? 0 : groups[i]; };
  const auto hash_of = [&](std::size_t i) {
    poll_at(i);
    return static_cast<double>((kHash(keys[i]) + 0x9E37'79B9'7F4A'7C15 * group_of(i)) >> 11);
  };
  Vector<double> hashes(keys.size());
  for (std::size_t i = 0; i < hashes.size(); ++i) hashes[i] = hash_of(i);
  sort_values(hashes);
  for (auto twice = hashes.begin();
       (twice = std::adjacent_find(twice, hashes.end())) != hashes.end(); ++twice) {
    std::set<std::pair<Index, std::string_view>> seen;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (hash_of(i) == *twice && !seen.emplace(group_of(i), keys[i]).second) return i;
    }
  }
  return std::nullopt;
}

}  // namespace pdr
