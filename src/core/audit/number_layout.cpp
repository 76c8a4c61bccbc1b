// The commonest texts before and after the digits are the column's currency and unit. Each usual
// pair of a decimal mark and a mark between thousands is then tried, and the one that reads the
// most rows wins. Thousands must come in threes, so "12,5" or "1,234.5" settles what a comma
// is.
#include "core/audit/number_layout.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/audit/scanner.hpp"
#include "core/base/archive.hpp"
#include "core/base/text.hpp"

namespace pdr {
namespace {

constexpr std::size_t kLongestNumber = 64;
constexpr std::size_t kLongestAffix = 16;
constexpr std::size_t kMostDecimals = 15;

struct Marks {
  bool decimal_comma;
  std::string_view grouping;
};

// The earlier wins a tie, so "1.234" is a fraction and "1,234" is not.
constexpr auto kMarks = std::to_array<Marks>({{false, ""},
                                              {false, ","},
                                              {true, ""},
                                              {true, "."},
                                              {false, " "},
                                              {true, " "},
                                              {false, "'"},
                                              {true, "\u00A0"},
                                              {true, "\u202F"}});

// Any other text before the digits makes a code, such as "A320" or "#17".
bool is_currency(std::string_view text) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"€",   "£",   "¥",   "₹",   "₩",   "₽", "\x80", "\xA3", "\xA4", "USD", "EUR",
       "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD",  "Rs",   "Rs.",  "kr"});
  return text.ends_with('$') || std::ranges::find(kNames, text) != kNames.end();
}

// The number as std::from_chars wants it. No more is put in it than the cell holds.
class Plain {
 public:
  void add(std::string_view more) { size_ += more.copy(bytes_.data() + size_, more.size()); }

  [[nodiscard]] std::optional<double> value() const {
    double number = 0;
    const auto [end, error] = std::from_chars(bytes_.data(), bytes_.data() + size_, number);
    if (error != std::errc() || end != bytes_.data() + size_) return std::nullopt;
    return number;
  }

 private:
  std::array<char, kLongestNumber> bytes_;
  std::size_t size_ = 0;
};

// The last group has three digits. Earlier ones may have two, as in India.
bool take_whole_part(Scanner& in, std::string_view grouping, Plain& plain) {
  const std::string_view first = in.take_digits();
  plain.add(first);
  if (grouping.empty() || first.empty() || first.size() > 3 || first[0] == '0') return true;
  std::size_t last = 3;
  for (Scanner ahead = in; ahead.take(grouping); in = ahead) {
    const std::string_view group = ahead.take_digits();
    if (group.empty()) break;
    last = group.size();
    if (last != 2 && last != 3) return false;
    plain.add(group);
  }
  return last == 3;
}

void take_exponent(Scanner& in, Plain& plain) {
  Scanner ahead = in;
  if (!ahead.take('e') && !ahead.take('E')) return;
  if (!ahead.take('-')) ahead.take('+');
  if (ahead.take_digits().empty()) return;
  plain.add(in.rest().substr(0, in.rest().size() - ahead.rest().size()));
  in = ahead;
}

// "1 patient" belongs with "2 patients".
bool is_unit(std::string_view text, std::string_view unit) {
  return text == unit ||
         (unit.size() > 3 && unit.ends_with('s') && text == unit.substr(0, unit.size() - 1));
}

}  // namespace

std::optional<NumberLayout> NumberLayout::of(const TextCounts& texts, double share) {
  const auto may_be_number = [](std::string_view text) {
    return text.size() <= kLongestNumber && std::ranges::any_of(text, is_digit);
  };
  if (!texts.mostly(share, may_be_number)) return std::nullopt;

  NumberLayout layout;
  layout.learn_affixes(texts);
  const auto reads = [&](std::string_view text) { return layout.parse(text).has_value(); };
  std::optional<NumberLayout> best;
  double most = 0;
  for (const Marks& marks : kMarks) {
    layout.decimal_comma_ = marks.decimal_comma;
    layout.grouping_ = marks.grouping;
    if (most == texts.rows() || !texts.mostly(share, reads)) continue;
    // A stray cell or two must not change what the others mean a thousandfold.
    const bool overturns = best && best->decimal_comma_ != marks.decimal_comma;
    const double margin = overturns ? std::max(1.0, 0.01 * texts.rows()) : 0;
    if (const double rows = texts.rows_where(reads); rows > most + margin) {
      most = rows;
      best = layout;
    }
  }
  if (best) best->learn_decimals(texts);
  return best;
}

void NumberLayout::learn_affixes(const TextCounts& texts) {
  TextCounts prefixes;
  TextCounts suffixes;
  texts.for_each([&](std::string_view text, double rows) {
    if (text.size() > kLongestNumber || std::ranges::none_of(text, is_digit)) return;
    std::string_view before = text.substr(0, text.find_first_of(kDigits));
    std::string_view after = text.substr(text.find_last_of(kDigits) + 1);
    if (before.starts_with('(') && after.ends_with(')')) after.remove_suffix(1);
    before.remove_prefix(std::min(before.find_first_not_of("(+-"), before.size()));
    before = before.substr(0, before.find_first_of("+-"));
    if (is_currency(trimmed(before))) prefixes.add(before, rows);
    if (!after.empty() && after.size() <= kLongestAffix) suffixes.add(after, rows);
  });
  if (2 * prefixes.rows() > texts.rows()) prefix_ = prefixes.commonest();
  if (2 * suffixes.rows() > texts.rows()) suffix_ = suffixes.commonest();
}

// A column that nearly always writes two decimals, as prices do, gets them in suggestions too.
void NumberLayout::learn_decimals(const TextCounts& texts) {
  std::array<double, kMostDecimals + 1> rows_with{};
  texts.for_each([&](std::string_view text, double rows) {
    if (!parse(text)) return;
    const std::size_t mark = text.find(decimal_mark(), text.find_first_of(kDigits));
    if (mark == std::string_view::npos) return;
    rows_with[Scanner(text.substr(mark + 1)).take_digits(kMostDecimals).size()] += rows;
  });
  const auto commonest = std::ranges::max_element(rows_with);
  if (*commonest > 0.95 * texts.rows()) decimals_ = commonest - rows_with.begin();
}

std::optional<double> NumberLayout::parse(std::string_view text) const {
  text = trimmed(text);
  if (text.size() > kLongestNumber) return std::nullopt;
  // Accountants write a loss in brackets.
  const bool in_brackets = !prefix_.empty() && text.starts_with('(') && text.ends_with(')');
  Scanner in(in_brackets ? text.substr(1, text.size() - 2) : text);
  bool negative = in_brackets || in.take('-') || in.take("\u2212");
  if (!negative) in.take('+');
  if (!prefix_.empty() && in.take(trimmed(prefix_))) {
    in.take(' ');
    negative = negative || in.take('-');
  }

  Plain plain;
  if (!take_whole_part(in, grouping_, plain)) return std::nullopt;
  if (in.take(decimal_mark())) {
    plain.add(".");
    plain.add(in.take_digits());
  }
  take_exponent(in, plain);
  if (!in.done() && !is_unit(trimmed(in.rest()), trimmed(suffix_))) return std::nullopt;
  const std::optional<double> size = plain.value();
  return size && negative ? -*size : size;
}

std::string NumberLayout::print(double value) const {
  if (!std::isfinite(value)) return to_text(value);
  std::string digits = to_text(std::abs(value));
  const bool has_exponent = digits.find('e') != std::string::npos;
  if (!has_exponent && decimals_ > 0) {
    if (digits.find('.') == std::string::npos) digits += '.';
    digits.resize(std::max(digits.size(), digits.find('.') + 1 + decimals_), '0');
  }
  std::ranges::replace(digits, '.', decimal_mark());
  for (std::size_t end = Scanner(digits).take_digits().size(); end > 3; end -= 3) {
    digits.insert(end - 3, grouping_);
  }
  return std::string(value < 0 ? "-" : "").append(prefix_).append(digits).append(suffix_);
}

std::string NumberLayout::description() const { return "numbers written as " + print(1234.5); }

void NumberLayout::check() const {
  const auto is_mine = [&](const Marks& marks) {
    return marks.decimal_comma == decimal_comma_ && marks.grouping == grouping_;
  };
  require_stored(std::ranges::any_of(kMarks, is_mine) && decimals_ <= kMostDecimals &&
                     prefix_.size() <= kLongestNumber && suffix_.size() <= kLongestAffix,
                 "it has an unknown way to write numbers");
}

}  // namespace pdr
