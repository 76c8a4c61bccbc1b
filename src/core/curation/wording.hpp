// A judgement in words.
#pragma once

#include <string>
#include <string_view>

#include "core/curation/judge.hpp"

namespace pdr {

// What a value was compared with.
enum class Basis : std::uint8_t { its_group, whole_column, no_model };

// Empty for Side::none.
std::string_view side_text(Side side);

// The reason that a curator reads, such as "far above the bulk".
std::string reason_text(const Judgement& found, const Rules& rules, Basis basis);

// For a depositor: what is odd about the value, the usual ranges, and any suggestion.
std::string advice(Reading reading, const Judgement& found, const Usual& usual, const Rules& rules,
                   Basis basis);

// Advice with no figure that comes from the data.
std::string advice_without_figures(const Judgement& found, Basis basis);

}  // namespace pdr
