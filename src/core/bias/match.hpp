#pragma once

#include <cstdint>

#include "core/bias/coverage.hpp"
#include "core/tally/texts.hpp"

namespace pdr {

// Rows drawn without replacement so as to be distributed like a target.
struct Match {
  Vector<std::uint8_t> is_drawn;  // a flag for each row
  Uncovered uncovered;
  double distance = 0;   // the Kolmogorov-Smirnov distance from the target
  bool is_poor = false;  // further off than a random sample of the target would typically be
};

// Groups of rows that are redundant, such as homologous proteins.
struct Clusters {
  Dictionary names;
  Vector<Index> of_row;
};

// Draws `size` rows, and with `clusters` at most one from each. The candidates are the rows that
// are valid for the target, and it throws if they or their clusters are too few. The values and
// clusters drawn do not depend on the order of the rows; which of equal rows is drawn does.
Match match(Doubles rows, const Fit& target, std::int64_t size, std::uint64_t seed,
            const Clusters* clusters = nullptr);

}  // namespace pdr
