#pragma once

#include <optional>
#include <string>

#include "core/audit/number_layout.hpp"
#include "core/audit/table.hpp"
#include "core/audit/time_layout.hpp"

namespace pdr {

// How a column that comes as texts is understood.
class TextReading {
 public:
  TextReading() = default;
  // From a sample of the column.
  TextReading(const ColumnSpec& spec, const Cells& sample);

  // number, date, timestamp or time if it holds those; label or text for categories; or skipped.
  [[nodiscard]] ColumnType type() const { return type_; }
  // For a user: "dates written as DD/MM/YYYY", or "free text" for a column that is skipped.
  [[nodiscard]] std::string description() const;

  // For a type() that comes as numbers. print() writes a value as the column does.
  [[nodiscard]] std::optional<double> parse(std::string_view text) const;
  [[nodiscard]] std::string print(double value) const;

  void members(auto& archive) { archive(type_, skip_, numbers_, times_); }
  void check() const;

 private:
  enum class Skip : std::uint8_t { no_values, ids, free_text, ambiguous_dates, kCount };

  ColumnType type_ = ColumnType::skipped;
  Skip skip_ = Skip::no_values;  // why, if it is skipped
  std::optional<NumberLayout> numbers_;
  std::optional<TimeLayout> times_;
};

// Whether a text is blank, or a usual way to write that there is no value, such as "N/A".
bool means_nothing(std::string_view text);

}  // namespace pdr
