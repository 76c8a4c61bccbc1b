#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/tally/sort.hpp"

namespace pdr {

enum class Kind : std::uint8_t {
  rule,          // the row breaks one that the user gave
  invalid,       // not finite, beyond a declared limit, or text that does not parse
  placeholder,   // declared, or a far value that is repeated
  unit,          // a power of ten, a sign or a century explains it
  swap,          // of two columns, or of two digits
  extreme,       // far from the rest of its column
  inconsistent,  // at odds with the rest of its row
  spelling,      // a variant of a commoner text
  missing,       // NULL or blank where that is very rare
  kCount,
};

std::string_view name_of(Kind kind);

// A cell that cannot be right scores this, and no other scores more.
constexpr double kCertainScore = 99;

// A suspect cell. The score is about -log10 of the chance of so surprising a sound cell.
struct Finding {
  Index row;  // of its batch
  Index column;
  double score;
  Kind kind;
};

// A finding in words. Empty texts stand for NULL.
struct Description {
  std::string expected;
  std::string suggestion;
  std::vector<Index> because;  // other columns
  std::string message;
};

// Prints a value of a column that comes as numbers, as the column's own type would.
using Printer = std::function<std::string(Index column, double value)>;

}  // namespace pdr
