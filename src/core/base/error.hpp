#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/text.hpp"

namespace pdr {

// Each kind maps to one SQLSTATE in src/pg/runtime/error_boundary.cpp.
enum class Fault : std::uint8_t { bad_argument, bad_text, bad_binary, too_large, inexact };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message, std::string hint)
      : std::runtime_error(message), fault_(fault), hint_(std::move(hint)) {}

  [[nodiscard]] Fault fault() const { return fault_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  Fault fault_;
  std::string hint_;
};

// Throws "<argument> <value> is out of range", with the hint "<argument> must be <allowed>."
[[noreturn]] void out_of_range(std::string_view argument, double value, std::string_view allowed);

}  // namespace pdr
