#pragma once

#include <string>

#include "core/base/memory.hpp"

namespace pdr {

// A string that may outlive a call.
using HostString = std::basic_string<char, std::char_traits<char>, Allocator<char>>;

}  // namespace pdr
