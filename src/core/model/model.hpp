#pragma once

#include <string_view>

#include "core/fit/fit.hpp"
#include "core/model/codec.hpp"

namespace pdr {

// A stored model, opened: a fit that owns its values.
struct Model {
  static constexpr char kKind = kModelKind;

  explicit Model(std::string_view bytes)
      : stored(decode(bytes)), fit(stored.tally.sample(), stored.options) {}

  StoredTally stored;
  Fit fit;
  int cutoffs_made = 0;
};

}  // namespace pdr
