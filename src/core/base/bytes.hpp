// The pieces of stored forms, and of an aggregate's state on its way from a parallel worker. All
// numbers outside arrays are little-endian on every machine.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/memory.hpp"

namespace pdr {

// Names a model's content, so that a cache need read no more than its header.
using Digest = std::array<std::uint64_t, 2>;

Digest digest_of_bytes(std::string_view bytes);

// A header is "PD", a letter for the kind of model, the format's version, and the digest of the
// content that follows.
constexpr std::size_t kHeaderSize = 20;

void write_header(char kind, std::span<char> bytes);
Digest digest_in(char kind, std::string_view header);

inline std::optional<Digest> unchecked_digest(std::string_view header) {
  if (header.size() < kHeaderSize) return std::nullopt;
  Digest digest;
  std::memcpy(digest.data(), &header[kHeaderSize - sizeof digest], sizeof digest);
  return digest;
}

// The bytes after the header, once they have matched its digest.
std::string_view verified_content(char kind, std::string_view bytes);

[[noreturn]] void damaged(std::string_view what);

// Long series of whole numbers go in blocks of this many, each block in the fewest whole bytes
// that hold its largest.
constexpr std::size_t kBlock = 64;

inline std::uint64_t little_endian(std::uint64_t number) {
  return std::endian::native == std::endian::little ? number : __builtin_bswap64(number);
}

// A writer without a destination only measures.
class ByteWriter {
 public:
  ByteWriter() = default;
  explicit ByteWriter(char* destination) : destination_(destination) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  void put_number(std::uint64_t number);  // LEB128
  void put_real(double number);           // the eight bytes of IEEE 754
  void put_text(std::string_view text);   // its length, then its bytes
  void put_block(std::span<const std::uint64_t> numbers);

  // In this machine's byte order, and so not for stored forms.
  template <class T>
  void put_array(const Vector<T>& array) {
    poll();
    put_text({reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T)});
  }

 private:
  void put(const void* bytes, std::size_t size);

  char* destination_ = nullptr;
  std::size_t size_ = 0;
};

// A reader throws rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

  std::uint64_t number();
  double real();
  std::string_view text();
  std::string_view rest() { return take(remaining()); }
  void block(std::span<std::uint64_t> numbers);

  template <class T>
  Vector<T> array() {
    poll();
    const std::string_view bytes = text();
    Vector<T> array(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(array.data()), array.size() * sizeof(T));
    return array;
  }

 private:
  std::string_view take(std::size_t size);

  std::string_view rest_;
};

}  // namespace pdr
