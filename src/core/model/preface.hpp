// A large model starts with its cut-offs at the usual levels. A process that only flags, such as
// a new parallel worker, then reads one page of the model and does not fit it again.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/fit/cutoffs.hpp"

namespace pdr {

inline constexpr std::array<double, 2> kPrefaceLevels = {kDefaultLevel, 0.01};

// A preface ends within this many bytes of the model's start, which make one TOAST chunk.
constexpr std::size_t kFrontSize = 1980;

// Empty for a model that is better off without one.
std::string preface_for(const Sample& sample, const Options& options);

// Reads the front of a model, and throws if any of its preface is damaged.
std::optional<Cutoffs> cutoffs_in(std::string_view front, double level);

}  // namespace pdr
