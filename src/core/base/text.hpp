#pragma once

#include <string>
#include <string_view>

namespace pdr {

// The shortest text that reads back as the same number.
std::string to_text(double number);

// A user's text in quotes, cut to a length that suits a message.
std::string in_quotes(std::string_view text);

// The text without white space at either end.
std::string_view trimmed(std::string_view text);

}  // namespace pdr
