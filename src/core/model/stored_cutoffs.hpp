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

inline constexpr std::array<double, 2> kStoredLevels = {kDefaultLevel, 0.01};

// The cut-offs end within this many bytes of the model's start, which make one TOAST chunk.
constexpr std::size_t kFrontSize = 1980;

// The bytes of the cut-offs, or none for a model that is better off without them.
std::string stored_cutoffs_for(const Sample& sample, const Options& options);

// The cut-offs at this level, if the front of a model has them and today's rules made them. It
// throws if any are damaged.
std::optional<Cutoffs> cutoffs_in(std::string_view front, double level);

}  // namespace pdr
