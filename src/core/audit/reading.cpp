// Blanks and placeholders aside, a column holds dates or numbers if nine cells in ten read as such
// in one layout, unless the numbers look like codes. Any other column holds categories if its
// values repeat, and otherwise ids or free text.
#include "core/audit/reading.hpp"

#include <array>

#include "core/audit/scanner.hpp"
#include "core/base/archive.hpp"
#include "core/base/text.hpp"

namespace pdr {
namespace {

constexpr double kReadShare = 0.9;

bool is_among(std::string_view text, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return same_but_for_case(text, word); });
}

TextCounts values_of(const ColumnSpec& spec, const Cells& sample) {
  TextCounts values;
  for (std::size_t row = 0; row < sample.is_null.size(); poll_at(++row)) {
    const std::string_view text = sample.texts[row];
    const auto is_text = [&](std::string_view declared) { return declared == text; };
    if (sample.is_null[row] == 0 && !means_nothing(text) &&
        std::ranges::none_of(spec.missing_texts, is_text)) {
      values.add(trimmed(text));
    }
  }
  return values;
}

bool is_named_as_code(std::string_view name) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {"id", "code", "zip", "zipcode", "postcode", "phone", "fax", "no", "key"});
  return is_among(name.substr(name.find_last_of("_ ") + 1), kEndings);
}

// Quantities vary in length and have no leading zeros, which is often why codes are kept as text.
bool holds_digit_codes(const ColumnSpec& spec, const TextCounts& values) {
  const auto is_digits = [](std::string_view text) {
    constexpr std::size_t kLongest = 64;
    return text.size() <= kLongest && is_digit(text.back()) &&
           text.find_first_not_of("0123456789+ ") == std::string_view::npos;
  };
  if (!values.mostly(kReadShare, is_digits)) return false;
  const auto is_padded = [](std::string_view text) {
    return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
  };
  if (is_named_as_code(spec.name) || values.rows_where(is_padded) > 0.01 * values.rows()) {
    return true;
  }
  constexpr std::size_t kShortestCode = 5;  // four digits may be years
  constexpr std::size_t kShortestPhone = 10;
  const std::size_t width = values.commonest().size();
  return (width >= kShortestCode &&
          values.mostly(0.98, [&](std::string_view text) { return text.size() == width; })) ||
         values.mostly(0.98, [](std::string_view text) { return text.size() >= kShortestPhone; });
}

// A few numbers that repeat are names if they have letters ("3br") or common words beside them.
bool holds_numbered_names(const NumberLayout& layout, const TextCounts& values) {
  constexpr std::size_t kFew = 12;
  std::size_t numbers = 0;
  bool has_common_word = false;
  values.for_each([&](std::string_view text, double rows) {
    const bool is_number = layout.parse(text).has_value();
    numbers += is_number;
    has_common_word |= !is_number && rows >= std::max(3.0, 0.01 * values.rows());
  });
  return numbers <= kFew && values.rows() >= 5.0 * numbers &&
         (layout.has_unit() || has_common_word);
}

bool repeats(const TextCounts& values) {
  double alone = 0;
  values.for_each([&](std::string_view /*text*/, double rows) { alone += rows == 1; });
  return 3 * alone <= 2 * values.rows();
}

}  // namespace

TextReading::TextReading(const ColumnSpec& spec, const Cells& sample) {
  if (spec.type == ColumnType::label) {
    type_ = ColumnType::label;
    return;
  }
  const TextCounts values = values_of(spec, sample);
  if (values.size() == 0) return;

  if (const auto layout = TimeLayout::of(values, kReadShare)) {
    if (layout->is_ambiguous(values)) {
      skip_ = Skip::ambiguous_dates;
    } else {
      type_ = layout->type();
      times_ = layout;
    }
    return;
  }
  if (!holds_digit_codes(spec, values)) {
    const auto layout = NumberLayout::of(values, kReadShare);
    if (layout && !holds_numbered_names(*layout, values)) {
      type_ = ColumnType::number;
      numbers_ = layout;
      return;
    }
  }
  if (spec.was_named || repeats(values)) {
    type_ = ColumnType::text;
    return;
  }
  const auto is_one_word = [](std::string_view text) {
    constexpr std::size_t kLongestId = 128;
    return text.size() <= kLongestId && text.find(' ') == std::string_view::npos;
  };
  skip_ = values.mostly(0.5, is_one_word) ? Skip::ids : Skip::free_text;
}

std::string TextReading::description() const {
  if (numbers_) return numbers_->description();
  if (times_) return times_->description();
  if (type_ != ColumnType::skipped) return "categories";
  constexpr std::array kReasons = {"no values", "ids", "free text",
                                   "dates that may have the day or the month first"};
  return kReasons[static_cast<std::size_t>(skip_)];
}

std::optional<double> TextReading::parse(std::string_view text) const {
  if (numbers_) return numbers_->parse(text);
  return times_ ? times_->parse(text) : std::nullopt;
}

std::string TextReading::print(double value) const {
  if (numbers_) return numbers_->print(value);
  return times_ ? times_->print(value) : to_text(value);
}

void TextReading::check() const {
  if (numbers_) numbers_->check();
  if (times_) times_->check();
  const bool agrees = numbers_ ? type_ == ColumnType::number && !times_
                      : times_ ? type_ == times_->type()
                               : !comes_as_numbers(type_);
  require_stored(agrees, "a column's type and its layout disagree");
}

bool means_nothing(std::string_view text) {
  constexpr auto kWords = std::to_array<std::string_view>({"n/a",
                                                           "na",
                                                           "n.a.",
                                                           "#n/a",
                                                           "<na>",
                                                           "nan",
                                                           "null",
                                                           "(null)",
                                                           "<null>",
                                                           "\\n",
                                                           "nil",
                                                           "none",
                                                           "unknown",
                                                           "missing",
                                                           "undefined",
                                                           "not available",
                                                           "not applicable",
                                                           "no data",
                                                           "tbd",
                                                           "(blank)",
                                                           "#value!",
                                                           "#ref!",
                                                           "#div/0!",
                                                           "\u2013",
                                                           "\u2014"});
  constexpr std::size_t kLongest = 14;
  text = trimmed(text);
  if (text.size() > kLongest || (!text.empty() && is_digit(text[0]))) return false;
  return text.find_first_not_of("-?._") == std::string_view::npos || is_among(text, kWords);
}

}  // namespace pdr
