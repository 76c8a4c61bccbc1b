// The steps that the aggregates of this folder share. A State holds only the host's memory, and
// has write(Parcel&) and merge(ParcelReader&).
#pragma once

#include <algorithm>
#include <optional>

#include "core/bias/parcel.hpp"
#include "pg/fit/group.hpp"

namespace pdr::pg {

inline bool has_null_argument(FunctionCallInfo fcinfo, int first) {
  return std::any_of(fcinfo->args + first, fcinfo->args + PG_NARGS(),
                     [](const NullableDatum& argument) { return argument.isnull; });
}

// What a transition or combine function returns when it has nothing to add.
inline Datum unchanged_state(FunctionCallInfo fcinfo) {
  fcinfo->isnull = PG_ARGISNULL(0);
  return PG_GETARG_DATUM(0);
}

// Calls change(state) in the group's memory, and returns the state.
template <class State, class Change>
Datum changed_state(FunctionCallInfo fcinfo, Change change) {
  const MemoryScope scope(aggregate_memory(fcinfo));
  auto* state = state_in<State>(fcinfo, 0);
  if (state == nullptr) state = ::new (allocate(sizeof(State))) State();
  change(*state);
  PG_RETURN_POINTER(state);
}

template <class State>
Datum serialized(FunctionCallInfo fcinfo) {
  Parcel parcel;
  changed_state<State>(fcinfo, [&](State& state) { state.write(parcel); });
  return varlena_of(parcel.bytes());
}

// The second state is still in bytes, as pdr_group_deserialize leaves it.
template <class State>
Datum combined(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(1)) return unchanged_state(fcinfo);
  ParcelReader parcel(bytes_of(PG_GETARG_DATUM(1)));
  return changed_state<State>(fcinfo, [&](State& state) { state.merge(parcel); });
}

inline Datum float_result(FunctionCallInfo fcinfo, std::optional<double> x) {
  if (!x) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(*x);
}

}  // namespace pdr::pg
