#include "pg/model/merge.hpp"

#include <cstring>
#include <optional>

#include "core/model/codec.hpp"
#include "pg/fit/group.hpp"
#include "pg/model/stored.hpp"

extern "C" {
#include <utils/expandeddatum.h>
}

namespace pdr::pg {
namespace {

struct Expanded {
  ExpandedObjectHeader header;
  Merger* merger;
  varlena* flat;  // null until asked for

  static Expanded& of(ExpandedObjectHeader* header) { return *reinterpret_cast<Expanded*>(header); }

  void add(Datum model) {
    const Detoasted part(model);
    const MemoryScope scope(header.eoh_context);
    merger->add(part.bytes());
    if (flat != nullptr) pfree(std::exchange(flat, nullptr));
  }

  varlena* flattened() {
    const MemoryScope scope(header.eoh_context);
    if (flat == nullptr) flat = merger->encoded();
    return flat;
  }
};

const ExpandedObjectMethods kMethods = {
    .get_flat_size = [](ExpandedObjectHeader* header) -> Size {
      return at_boundary([=] { return VARSIZE(Expanded::of(header).flattened()); });
    },
    .flatten_into = [](ExpandedObjectHeader* header, void* flat,
                       Size size) { std::memcpy(flat, Expanded::of(header).flat, size); }};

// PostgreSQL keeps a state without copying it only if it lies in a child of the aggregate's
// context. All groups share one child, since hash aggregation walks every child at each new group.
// That is safe because PostgreSQL deletes a state's context only when a step returns another state.
MemoryContext state_memory(FunctionCallInfo fcinfo) {
  constexpr std::string_view kName = "pdr merge";
  constexpr Size kLargestBlock = 64 << 10;  // keeps the steps of growth small beside work_mem
  MemoryContext parent = nullptr;
  if (AggCheckCallContext(fcinfo, &parent) == 0) {
    return call([] {
      return AllocSetContextCreate(CurrentMemoryContext, "pdr model", ALLOCSET_START_SMALL_SIZES);
    });
  }
  for (MemoryContext child = parent->firstchild; child != nullptr; child = child->nextchild) {
    if (child->name == kName) return child;
  }
  return call([=] {
    return AllocSetContextCreate(parent, "pdr merge", 0, ALLOCSET_SMALL_INITSIZE, kLargestBlock);
  });
}

Expanded& writable_state(FunctionCallInfo fcinfo, Merger* (*new_merger)()) {
  const Datum given = PG_GETARG_DATUM(0);
  if (VARATT_IS_EXTERNAL_EXPANDED_RW(DatumGetPointer(given))) {
    return Expanded::of(DatumGetEOHP(given));
  }
  MemoryContext memory = state_memory(fcinfo);
  const MemoryScope scope(memory);
  auto* state = ::new (allocate(sizeof(Expanded))) Expanded{{}, new_merger(), nullptr};
  EOH_init_header(&state->header, &kMethods, memory);
  state->add(given);
  return *state;
}

class ModelMerger final : public Merger {
 public:
  void add(std::string_view bytes) override {
    StoredTally part = decode(bytes);
    if (!options_) options_ = part.options;
    check_same_options(*options_, part.options);
    values_.add(std::move(part.tally));
  }

  varlena* encoded() override {
    return pg::encoded(values_.tally().sample(), options_.value_or(Options()));
  }

 private:
  Accumulator values_;
  std::optional<Options> options_;
};

}  // namespace

Datum merge_step(FunctionCallInfo fcinfo, Merger* (*new_merger)()) {
  Expanded& state = writable_state(fcinfo, new_merger);
  state.add(PG_GETARG_DATUM(1));
  return EOHPGetRWDatum(&state.header);
}

// A flat copy, which stays as it is while a window's frame grows.
PDR_FUNCTION(pdr_merge_final) {
  return call([=] { return PointerGetDatum(PG_DETOAST_DATUM_COPY(PG_GETARG_DATUM(0))); });
}

PDR_FUNCTION(pdr_model_combine) {
  return merge_step(fcinfo, []() -> Merger* { return new ModelMerger(); });
}

}  // namespace pdr::pg
