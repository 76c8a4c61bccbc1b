// Texts in bulk, such as keys, categories and the names of groups. Two texts are equal if they have
// the same bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/memory.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

// A list of texts, packed end to end.
class Texts {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  std::string_view operator[](std::size_t i) const {
    const std::size_t start = i == 0 ? 0 : ends_[i - 1];
    return {bytes_.data() + start, ends_[i] - start};
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_.size(); }

  void add(std::string_view text);

  // Keeps the memory.
  void clear() {
    bytes_.clear();
    ends_.clear();
  }

 private:
  Vector<char> bytes_;
  Vector<std::size_t> ends_;
};

// Numbers distinct texts from 0, in the order in which they come.
class Dictionary {
 public:
  [[nodiscard]] std::size_t size() const { return texts_.size(); }
  std::string_view operator[](std::size_t number) const { return texts_[number]; }
  [[nodiscard]] std::optional<Index> find(std::string_view text) const;
  Index add(std::string_view text);

 private:
  struct Slot {
    std::uint32_t hash;
    Index number;
  };

  static constexpr Index kFree = UINT32_MAX;

  // The slot that holds the text, or else the free one where it belongs.
  [[nodiscard]] std::size_t place_of(std::string_view text, std::uint32_t hash) const;
  void grow();

  Texts texts_;
  Vector<Slot> slots_;  // a hash table that is at most half full
};

// The place of a key that occurs twice with the same group. With no groups, all are in one.
std::optional<std::size_t> find_duplicate(const Texts& keys, std::span<const Index> groups);

}  // namespace pdr
