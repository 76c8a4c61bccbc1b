#pragma once

#include <optional>

#include "core/density/circle.hpp"
#include "core/fit/fit.hpp"

namespace pdr::plot {

// A fit as it is drawn. One with a period keeps its values as they were given, perhaps over many
// turns, so this fits them again within one. The densities and flags stay the same.
class OneTurn {
 public:
  explicit OneTurn(Fit& fit) : given_(fit) {
    if (!fit.options().period || fit.empty()) return;
    const Doubles values = fit.sample().values;
    const Circle circle = Circle::of(*fit.options().period, values.front());
    if (circle.holds(values.front()) && circle.holds(values.back())) return;
    angles_ = circle.angles_of(fit.sample());
    angles_.invalid = fit.sample().invalid;
    Options options = fit.options();
    options.lower_limit = options.upper_limit = std::nullopt;
    wrapped_.emplace(angles_.sample(), options);
  }

  Fit& fit() { return wrapped_ ? *wrapped_ : given_; }

 private:
  Fit& given_;
  Tally angles_;
  std::optional<Fit> wrapped_;
};

}  // namespace pdr::plot
