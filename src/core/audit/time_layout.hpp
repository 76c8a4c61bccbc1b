#pragma once

#include <optional>
#include <string>

#include "core/audit/table.hpp"
#include "core/audit/text_counts.hpp"

namespace pdr {

// How a column of texts writes dates, timestamps or times. Values are in ColumnType's units, and a
// timestamp with an offset is moved to UTC.
class TimeLayout {
 public:
  // The layout that reads the most rows, if it reads this share of them.
  static std::optional<TimeLayout> of(const TextCounts& texts, double share);

  // Whether the texts would read about as well with the day and the month exchanged.
  [[nodiscard]] bool is_ambiguous(const TextCounts& texts) const;

  [[nodiscard]] ColumnType type() const;
  [[nodiscard]] std::optional<double> parse(std::string_view text) const;
  [[nodiscard]] std::string print(double value) const;
  [[nodiscard]] std::string description() const;

  void members(auto& archive) { archive(date_, clock_, seconds_, twelve_hours_, zone_, iso_t_); }
  void check() const;

 private:
  void learn_clock(const TextCounts& texts);

  HostString date_;  // a pattern such as "D/M/Y"; empty for times
  bool clock_ = true;
  // The rest matter only to printing.
  bool seconds_ = false;
  bool twelve_hours_ = false;
  bool zone_ = false;
  bool iso_t_ = false;  // a T comes before the clock
};

}  // namespace pdr
