// The steps that all aggregates share. A State holds only the host's memory. To run in parallel it
// has write(ByteWriter&), which is called once to measure and once to write, and
// merge(ByteReader&).
#pragma once

#include <algorithm>

#include "core/base/bytes.hpp"
#include "core/base/error.hpp"
#include "pg/runtime/arguments.hpp"

namespace pdr::pg {

// The memory of the aggregate's current group.
inline MemoryContext aggregate_memory(FunctionCallInfo fcinfo) {
  MemoryContext memory = nullptr;
  if (AggCheckCallContext(fcinfo, &memory) == 0) {
    throw Error(Fault::bad_argument, "an aggregate's support function was called on its own",
                "Call the aggregate instead.");
  }
  return memory;
}

// The `internal` state in the first argument, or null before the group's first row.
template <class State>
State* state_in(FunctionCallInfo fcinfo) {
  return PG_ARGISNULL(0) ? nullptr : reinterpret_cast<State*>(PG_GETARG_POINTER(0));
}

inline bool has_null_argument(FunctionCallInfo fcinfo, int first) {
  return std::any_of(fcinfo->args + first, fcinfo->args + PG_NARGS(),
                     [](const NullableDatum& argument) { return argument.isnull; });
}

// What a transition or combine function returns when it has nothing to add.
inline Datum unchanged_state(FunctionCallInfo fcinfo) {
  fcinfo->isnull = PG_ARGISNULL(0);
  return PG_GETARG_DATUM(0);
}

// Calls change(state) in the group's memory, on a new state if there is none, and returns the
// state.
template <class State, class Change>
Datum changed_state(FunctionCallInfo fcinfo, Change change) {
  const MemoryScope scope(aggregate_memory(fcinfo));
  auto* state = state_in<State>(fcinfo);
  if (state == nullptr) state = ::new (allocate(sizeof(State))) State();
  change(*state);
  PG_RETURN_POINTER(state);
}

template <class State>
Datum serialized(FunctionCallInfo fcinfo) {
  ByteWriter measure;
  changed_state<State>(fcinfo, [&](State& state) { state.write(measure); });
  varlena* bytes = new_varlena(measure.size());
  ByteWriter writer(VARDATA(bytes));
  changed_state<State>(fcinfo, [&](State& state) { state.write(writer); });
  PG_RETURN_POINTER(bytes);
}

// The second state is still in bytes: pdr_group_deserialize passes them on as they are, so that
// they are read straight into the group's memory.
template <class State>
Datum combined(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(1)) return unchanged_state(fcinfo);
  ByteReader reader(bytes_of(PG_GETARG_DATUM(1)));
  return changed_state<State>(fcinfo, [&](State& state) { state.merge(reader); });
}

}  // namespace pdr::pg
