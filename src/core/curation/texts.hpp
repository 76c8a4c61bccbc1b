// Keys and the names of groups, packed end to end.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "core/base/memory.hpp"
#include "core/tally/sort.hpp"

namespace pdr {

class Texts {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  std::string_view operator[](std::size_t i) const {
    const std::size_t start = i == 0 ? 0 : ends_[i - 1];
    return {bytes_.data() + start, ends_[i] - start};
  }

  void add(std::string_view text);

 private:
  Vector<char> bytes_;
  Vector<std::size_t> ends_;
};

// Numbers distinct texts from 0, in the order in which they come.
class Dictionary {
 public:
  [[nodiscard]] const Texts& texts() const { return texts_; }
  [[nodiscard]] std::optional<Index> find(std::string_view text) const;
  Index add(std::string_view text);

 private:
  static constexpr Index kFree = UINT32_MAX;

  [[nodiscard]] std::size_t slot_of(std::string_view text) const;

  Texts texts_;
  Vector<Index> slots_ = Vector<Index>(16, kFree);
};

// The place of a key that occurs twice with the same group. With no groups, all are in one.
std::optional<std::size_t> find_duplicate(const Texts& keys, std::span<const Index> groups);

}  // namespace pdr
