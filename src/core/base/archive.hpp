// Writes and reads a tree of plain objects, so that each lists its members once:
//
//   void members(auto& archive) { archive(a, b, c); }
//
// The order of that list is a stored format. A Loader checks only that the bytes suffice and that
// enums are in range (each needs a last value called kCount). What the numbers must satisfy is for
// the object's own check() to say.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <type_traits>

#include "core/base/bytes.hpp"
#include "core/base/host_string.hpp"

namespace pdr {

// Throws unless a loaded object's condition holds.
inline void require_stored(bool holds, std::string_view what) {
  if (!holds) damaged(what);
}

class Saver {
 public:
  static constexpr bool kLoads = false;
  explicit Saver(ByteWriter& writer) : writer_(writer) {}

  void operator()(const auto&... members) { (save(members), ...); }

 private:
  void save(const HostString& text) { writer_.put_text(text); }

  template <class T>
  void save(const std::optional<T>& maybe) {
    save(maybe.has_value());
    if (maybe) save(*maybe);
  }

  template <class T>
  void save(const Vector<T>& all) {
    save(all.size());
    for (std::size_t i = 0; i < all.size(); poll_at(++i)) save(all[i]);
  }

  template <class T, std::size_t kSize>
  void save(const std::array<T, kSize>& all) {
    for (const T& each : all) save(each);
  }

  template <class T>
  void save(const T& value) {
    if constexpr (std::is_same_v<T, double>) {
      writer_.put_real(value);
    } else if constexpr (std::is_same_v<T, float>) {
      writer_.put_number(std::bit_cast<std::uint32_t>(value));
    } else if constexpr (std::is_unsigned_v<T> || std::is_enum_v<T>) {
      writer_.put_number(static_cast<std::uint64_t>(value));
    } else {
      const_cast<T&>(value).members(*this);  // one list serves both directions
    }
  }

  ByteWriter& writer_;
};

class Loader {
 public:
  static constexpr bool kLoads = true;
  explicit Loader(ByteReader& reader) : reader_(reader) {}

  void operator()(auto&... members) { (load(members), ...); }

 private:
  std::uint64_t number_up_to(std::uint64_t most) {
    const std::uint64_t number = reader_.number();
    require_stored(number <= most, "a number is out of range");
    return number;
  }

  void load(HostString& text) { text = reader_.text(); }

  template <class T>
  void load(std::optional<T>& maybe) {
    if (number_up_to(1) == 1) load(maybe.emplace());
  }

  // It grows as the bytes prove to be there, so a false size claims no memory.
  template <class T>
  void load(Vector<T>& all) {
    all.clear();
    for (std::uint64_t left = number_up_to(reader_.remaining()); left > 0; poll_at(--left)) {
      load(all.emplace_back());
    }
  }

  template <class T, std::size_t kSize>
  void load(std::array<T, kSize>& all) {
    for (T& each : all) load(each);
  }

  template <class T>
  void load(T& value) {
    if constexpr (std::is_same_v<T, double>) {
      value = reader_.real();
    } else if constexpr (std::is_same_v<T, float>) {
      value = std::bit_cast<float>(static_cast<std::uint32_t>(number_up_to(UINT32_MAX)));
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(number_up_to(static_cast<std::uint64_t>(T::kCount) - 1));
    } else if constexpr (std::is_unsigned_v<T>) {
      value = static_cast<T>(number_up_to(std::numeric_limits<T>::max()));
    } else {
      value.members(*this);
    }
  }

  ByteReader& reader_;
};

}  // namespace pdr
