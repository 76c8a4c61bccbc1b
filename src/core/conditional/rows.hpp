#pragma once

#include "core/conditional/conditional.hpp"
#include "core/joint/rows.hpp"

namespace pdr {

// Pairs of x and `given` in, each row's conditional rank out: what a window function computes.
class ConditionalRows : public RowPlaces {
 public:
  ConditionalRows(Vector<double> xs, Vector<double> givens, const Options& options) {
    place(std::move(xs), std::move(givens), options, [&](auto x, auto given, auto places) {
      const Conditional conditional(x, given, {}, options, places);
      release(x);
      release(given);
      ranks_ = conditional.ranks();
    });
  }

  // For a row that is not null.
  [[nodiscard]] Conditional::Rank rank(std::size_t row) const {
    return is_invalid(row) ? Conditional::Rank{0, 0} : answer_of(row, ranks_);
  }

 private:
  Vector<Conditional::Rank> ranks_;
};

}  // namespace pdr
