// Each .cpp file in this folder is a fuzz target, and defines try_input() and seeds().
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.hpp"
#include "core/base/error.hpp"

namespace pdr::fuzz {

void try_input(std::string_view input);
std::vector<std::string> seeds();

inline void require(bool holds) {
  if (!holds) throw std::logic_error("a property does not hold");
}

template <class Read>
void refusing_allowed(Read read) {
  try {
    read();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

// With a checksum that matches, which lets changed bytes reach the code behind it.
inline std::string with_header(char kind, std::string_view content) {
  std::string bytes = std::string(kHeaderSize, '\0').append(content);
  write_header(kind, bytes);
  return bytes;
}

}  // namespace pdr::fuzz
