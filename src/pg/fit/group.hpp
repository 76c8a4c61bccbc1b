// The state that every aggregate over one column shares.
#pragma once

#include <optional>

#include "core/fit/ranking.hpp"
#include "core/tally/accumulator.hpp"
#include "pg/runtime/aggregate.hpp"

namespace pdr::pg {

struct Group : OnHost {
  Accumulator values;
  std::optional<double> fraction = kDefaultFraction;  // of mpr_interval
  const Options* options = nullptr;                   // most groups share the defaults

  // For a final function. It leaves the state ready for more rows.
  Sample sample(FunctionCallInfo fcinfo) {
    const MemoryScope scope(aggregate_memory(fcinfo));
    return values.tally().sample();
  }
};

// The fraction in a transition function's third argument, or the default if it has none.
std::optional<double> fraction_of(FunctionCallInfo fcinfo, CallSite& site);
void check_same_fraction(std::optional<double> first, std::optional<double> other);

// A pdr_model.
varlena* encoded(const Sample& sample, const Options& options);

}  // namespace pdr::pg
