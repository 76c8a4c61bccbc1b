#include "core/audit/letters.hpp"

#include <algorithm>
#include <bit>

namespace pdr {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  constexpr char32_t kStrayBytes = 0xDC00;  // surrogates, which no character has
  const std::size_t more = std::countl_one(lead) - 1;
  if (more == 0 || more > 3 || more > text.size()) return kStrayBytes + lead;
  char32_t c = lead & (0x3F >> more);
  for (const char byte : text.substr(0, more)) {
    if ((byte & 0xC0) != 0x80) return kStrayBytes + lead;
    c = c << 6 | (byte & 0x3F);
  }
  text.remove_prefix(more);
  return c;
}

// Capitals from first to last, `step` apart, whose small letters lie `shift` above them.
struct Capitals {
  char32_t first, last, step, shift;

  [[nodiscard]] bool has(char32_t c) const {
    return c >= first && c <= last && (c - first) % step == 0;
  }
};

constexpr auto kCapitals = std::to_array<Capitals>({{0xC0, 0xD6, 1, 32},
                                                    {0xD8, 0xDE, 1, 32},
                                                    {0x100, 0x12E, 2, 1},
                                                    {0x132, 0x136, 2, 1},
                                                    {0x139, 0x147, 2, 1},
                                                    {0x14A, 0x176, 2, 1},
                                                    {0x179, 0x17D, 2, 1},
                                                    {0x218, 0x21A, 2, 1},
                                                    {0x388, 0x38A, 1, 37},
                                                    {0x391, 0x3A9, 1, 32},
                                                    {0x400, 0x40F, 1, 80},
                                                    {0x410, 0x42F, 1, 32},
                                                    {0x1EA0, 0x1EF8, 2, 1}});

bool is_space(char32_t c) { return c <= ' ' || c == 0xA0; }

}  // namespace

char32_t lower_case(char32_t c) {
  if (c < 0x80) return c >= 'A' && c <= 'Z' ? c + 32 : c;
  for (const Capitals& capitals : kCapitals) {
    if (capitals.has(c)) return c + capitals.shift;
  }
  return c == U'ς' ? U'σ' : c;
}

bool is_small_letter(char32_t c) {
  if (c < 0x80) return c >= 'a' && c <= 'z';
  return std::ranges::any_of(kCapitals,
                             [&](const Capitals& run) { return run.has(c - run.shift); });
}

Letters::Letters(std::string_view text) {
  while (!text.empty() && size_ < kMost) add(take_character(text));
  if (!text.empty()) size_ = 0;
}

Letters Letters::folded(std::string_view text) {
  Letters letters(text);
  const LetterView written = letters.view();
  letters.size_ = 0;
  bool after_space = false;
  for (const char32_t c : written) {
    if (!is_space(c)) {
      if (after_space && letters.size_ > 0) letters.add(' ');
      letters.add(lower_case(c));
    }
    after_space = is_space(c);
  }
  return letters;
}

// In every server encoding a character ends beside an ASCII byte. No other place is sure to be
// safe.
std::string quoted_cell(std::string_view text, std::string_view other) {
  constexpr std::size_t kLongest = 60;
  constexpr std::size_t kLeadIn = 20;
  const auto can_cut = [&](std::size_t at) {
    return at == 0 || at == text.size() || is_ascii(text[at - 1]) || is_ascii(text[at]);
  };
  const std::size_t same = std::ranges::mismatch(text, other).in1 - text.begin();
  std::size_t start = same + kLeadIn > kLongest && text.size() > kLongest ? same - kLeadIn : 0;
  while (!can_cut(start)) --start;
  std::size_t end = std::min(start + kLongest, text.size());
  while (!can_cut(end)) ++end;

  std::string quoted = start > 0 ? "\"..." : "\"";
  for (const char c : text.substr(start, end - start)) quoted += is_ascii(c) && c < ' ' ? '?' : c;
  return quoted + (end < text.size() ? "...\"" : "\"");
}

}  // namespace pdr
