// Takes a text apart from the left, with no regard to the locale.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace pdr {

constexpr std::string_view kDigits = "0123456789";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

inline bool same_but_for_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

// Each take...() moves on only if it succeeds.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool done() const { return rest_.empty(); }

  bool take(char c) { return rest_.starts_with(c) && skip(1); }
  bool take(std::string_view word) { return rest_.starts_with(word) && skip(word.size()); }
  bool take_any_case(std::string_view word) {
    return same_but_for_case(rest_.substr(0, word.size()), word) && skip(word.size());
  }

  std::string_view take_digits(std::size_t most = std::string_view::npos) {
    std::size_t size = 0;
    while (size < std::min(most, rest_.size()) && is_digit(rest_[size])) ++size;
    const std::string_view digits = rest_.substr(0, size);
    skip(size);
    return digits;
  }

  // Of at most nine digits.
  std::optional<int> take_number(std::size_t fewest_digits, std::size_t most_digits) {
    Scanner ahead = *this;
    const std::string_view digits = ahead.take_digits(most_digits);
    if (digits.size() < fewest_digits) return std::nullopt;
    *this = ahead;
    int number = 0;
    for (const char digit : digits) number = 10 * number + (digit - '0');
    return number;
  }

 private:
  bool skip(std::size_t size) {
    rest_.remove_prefix(size);
    return true;
  }

  std::string_view rest_;
};

}  // namespace pdr
