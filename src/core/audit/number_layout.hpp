#pragma once

#include <optional>
#include <string>

#include "core/audit/text_counts.hpp"
#include "core/base/host_string.hpp"

namespace pdr {

// How a column of texts writes numbers, such as "$1,234.50" or "1.234,5 kg".
class NumberLayout {
 public:
  // The layout that reads the most rows, if it reads this share of them.
  static std::optional<NumberLayout> of(const TextCounts& texts, double share);

  // A cell may leave out the currency, the unit and the marks between thousands.
  [[nodiscard]] std::optional<double> parse(std::string_view text) const;
  [[nodiscard]] std::string print(double value) const;
  [[nodiscard]] std::string description() const;

  [[nodiscard]] bool has_unit() const { return !suffix_.empty(); }

  void members(auto& archive) { archive(prefix_, suffix_, decimal_comma_, grouping_, decimals_); }
  void check() const;

 private:
  void learn_affixes(const TextCounts& texts);
  void learn_decimals(const TextCounts& texts);
  [[nodiscard]] char decimal_mark() const { return decimal_comma_ ? ',' : '.'; }

  HostString prefix_;  // with any space between it and the digits
  HostString suffix_;  // the same
  bool decimal_comma_ = false;
  HostString grouping_;        // between thousands
  std::uint8_t decimals_ = 0;  // the fewest that are printed
};

}  // namespace pdr
