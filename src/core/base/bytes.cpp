#include "core/base/bytes.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <string>

#include "core/base/error.hpp"
#include "core/base/host.hpp"

// Before 0.8 the hash was not final, and stored digests would not match.
static_assert(XXH_VERSION_NUMBER >= 800, "pdr needs xxHash 0.8 or later");

namespace pdr {
namespace {

constexpr char kVersion = 1;

// A block's bytes, with room to move its last number as a whole word.
using BlockBytes = std::array<char, (kBlock + 1) * sizeof(std::uint64_t)>;

XXH128_canonical_t hash_of(std::string_view content) {
  constexpr std::size_t kBetweenPolls = 1 << 24;
  XXH128_hash_t hash;
  if (content.size() <= kBetweenPolls) {
    hash = XXH3_128bits(content.data(), content.size());
  } else {
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    for (std::size_t at = 0; at < content.size(); at += kBetweenPolls) {
      poll();
      XXH3_128bits_update(&state, &content[at], std::min(kBetweenPolls, content.size() - at));
    }
    hash = XXH3_128bits_digest(&state);
  }
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, hash);
  return canonical;
}

}  // namespace

Digest digest_of_bytes(std::string_view bytes) { return std::bit_cast<Digest>(hash_of(bytes)); }

void damaged(std::string_view what) {
  throw Error(Fault::bad_binary, "the model is damaged: " + std::string(what),
              "Copy it again whole, or fit it again.");
}

void write_header(char kind, std::span<char> bytes) {
  std::ranges::copy(std::array{'P', 'D', kind, kVersion}, bytes.begin());
  const auto hash = hash_of({bytes.data() + kHeaderSize, bytes.size() - kHeaderSize});
  std::memcpy(&bytes[kHeaderSize - sizeof hash], &hash, sizeof hash);
}

Digest digest_in(char kind, std::string_view header) {
  const std::optional<Digest> digest = unchecked_digest(header);
  if (!digest) damaged("it is cut short");
  if (header[0] != 'P' || header[1] != 'D' || header[2] != kind) {
    damaged("it does not start as this type of model does");
  }
  if (header[3] != kVersion) {
    throw Error(Fault::bad_binary,
                "the model has format version " +
                    std::to_string(static_cast<unsigned char>(header[3])) + ", which is not known",
                "If a later release of pdr wrote it, update pdr.");
  }
  return *digest;
}

std::string_view verified_content(char kind, std::string_view bytes) {
  const Digest digest = digest_in(kind, bytes);
  bytes.remove_prefix(kHeaderSize);
  if (digest != digest_of_bytes(bytes)) damaged("its checksum does not match");
  return bytes;
}

void ByteWriter::put(const void* bytes, std::size_t size) {
  if (destination_ != nullptr && size > 0) std::memcpy(destination_ + size_, bytes, size);
  size_ += size;
}

void ByteWriter::put_number(std::uint64_t number) {
  do {
    const auto byte = static_cast<std::uint8_t>(number < 0x80 ? number : number | 0x80);
    put(&byte, 1);
    number >>= 7;
  } while (number != 0);
}

void ByteWriter::put_real(double number) {
  const std::uint64_t bits = little_endian(std::bit_cast<std::uint64_t>(number));
  put(&bits, sizeof bits);
}

void ByteWriter::put_text(std::string_view text) {
  put_number(text.size());
  put(text.data(), text.size());
}

void ByteWriter::put_block(std::span<const std::uint64_t> numbers) {
  std::uint64_t bits = 0;
  for (const std::uint64_t number : numbers) bits |= number;
  const std::size_t width = (std::bit_width(bits) + 7) / 8;
  put_number(width);
  BlockBytes bytes;
  for (std::size_t i = 0; destination_ != nullptr && width > 0 && i < numbers.size(); ++i) {
    const std::uint64_t word = little_endian(numbers[i]);
    std::memcpy(&bytes[i * width], &word, sizeof word);
  }
  put(bytes.data(), numbers.size() * width);
}

std::string_view ByteReader::take(std::size_t size) {
  if (size > rest_.size()) damaged("it is cut short");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::uint64_t ByteReader::number() {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(take(1)[0]);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  damaged("a number is too long");
}

double ByteReader::real() {
  std::uint64_t bits = 0;
  std::memcpy(&bits, take(sizeof bits).data(), sizeof bits);
  return std::bit_cast<double>(little_endian(bits));
}

std::string_view ByteReader::text() { return take(number()); }

void ByteReader::block(std::span<std::uint64_t> numbers) {
  const std::uint64_t width = number();
  if (width > sizeof(std::uint64_t)) damaged("a block is too wide");
  const std::string_view packed = take(numbers.size() * width);
  BlockBytes bytes;
  std::memset(&bytes[packed.copy(bytes.data(), packed.size())], 0, sizeof(std::uint64_t));
  const std::uint64_t mask = width == 0 ? 0 : UINT64_MAX >> (64 - 8 * width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[i * width], sizeof word);
    numbers[i] = little_endian(word) & mask;
  }
}

}  // namespace pdr
