// Texts as characters. They come in the server's encoding, which agrees with ASCII but is otherwise
// unknown here. What is valid UTF-8 is read as such, and any other byte as a letter with no case.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace pdr {

using LetterView = std::u32string_view;

constexpr bool is_numeral(char32_t c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char32_t c) {
  return ((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= 0xC0 && (c < 0x2000 || c >= 0x2C00));
}
constexpr bool is_in_word(char32_t c) { return is_letter(c) || is_numeral(c); }

// These two know the Latin, Greek and Cyrillic alphabets.
char32_t lower_case(char32_t c);
bool is_small_letter(char32_t c);

// The characters of a text. One that is too long to be a name has none.
class Letters {
 public:
  static constexpr std::size_t kMost = 256;

  Letters() = default;
  explicit Letters(std::string_view text);
  // In lower case, with no space at either end and single spaces within.
  static Letters folded(std::string_view text);

  [[nodiscard]] LetterView view() const { return {letters_.data(), size_}; }
  void add(char32_t c) { letters_[size_++] = c; }

 private:
  std::array<char32_t, kMost> letters_;
  std::size_t size_ = 0;
};

// A cell in quotes for a message. Unlike in_quotes(), it keeps the characters beyond ASCII. A long
// text is cut down to the part where it first differs from `other`.
std::string quoted_cell(std::string_view text, std::string_view other = {});

}  // namespace pdr
