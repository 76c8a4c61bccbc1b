// Binary numbers read as the decimals that people typed.
#pragma once

#include <optional>

#include "core/base/memory.hpp"

namespace pdr {

constexpr int kMostExactDecimals = 22;  // 1e22 is the last power of ten that a double holds

double power_of_ten(int exponent);

// The fewest decimal places that write every value, apart from an error in its last bits.
int decimal_places(Doubles values);

// The shortest decimal of at most `most_digits` that reads back as this float. It gives up on
// magnitudes that need more than double arithmetic to decide.
std::optional<double> short_decimal(float number, int most_digits);

// Whether a number is whole, or else exactly a decimal of at most twelve digits.
bool has_short_expansion(float number);

}  // namespace pdr
