// The transition, combine and transfer functions of Group.
#include "pg/fit/group.hpp"

#include <cstring>

#include "core/base/error.hpp"
#include "core/model/codec.hpp"
#include "core/model/preface.hpp"
#include "pg/model/type.hpp"

namespace pdr::pg {
namespace {

constexpr Options kDefaults;

// In the current memory context.
Group* new_group(std::optional<double> fraction, const Options& options) {
  check_one_column(options);
  auto* group = new Group();
  group->fraction = fraction;
  group->options =
      options == kDefaults ? &kDefaults : ::new (allocate(sizeof options)) Options(options);
  return group;
}

void check_same_settings(const Group& group, std::optional<double> fraction,
                         const Options& options) {
  check_same_options(*group.options, options);
  check_same_fraction(group.fraction, fraction);
}

void add_counted(Accumulator& values, double x, int64 count) {
  if (count < 0) out_of_range("count", static_cast<double>(count), "0 or more");
  values.add(x, static_cast<double>(count));
}

// After `prefix` bytes that are left for the caller.
varlena* written(const Encoder& encoder, std::size_t prefix) {
  check_stored_size(encoder.distinct(), encoder.size());
  varlena* bytes = new_varlena(prefix + encoder.size());
  encoder.write(VARDATA(bytes) + prefix);
  return bytes;
}

}  // namespace

std::optional<double> fraction_of(FunctionCallInfo fcinfo, CallSite& site) {
  constexpr int kArgument = 2;
  if (site.type_of(kArgument) != FLOAT8OID) return kDefaultFraction;
  if (PG_ARGISNULL(kArgument)) return std::nullopt;
  const double fraction = site.setting(PG_GETARG_DATUM(kArgument));
  check_fraction(fraction);
  return fraction;
}

void check_same_fraction(std::optional<double> first, std::optional<double> other) {
  if (first == other) return;
  const auto text = [](std::optional<double> f) { return f ? to_text(*f) : "NULL"; };
  throw Error(Fault::bad_argument,
              "fraction differs within a group: " + text(first) + " and " + text(other),
              "Give every row of a group the same fraction.");
}

varlena* encoded(const Sample& sample, const Options& options) {
  return written(Encoder(sample, options, preface_for(sample, options)), 0);
}

// (state, x [, fraction or count] [, options])
PDR_FUNCTION(pdr_group_add) {
  CallSite& site = CallSite::of(fcinfo);
  auto* group = state_in<Group>(fcinfo);
  if (group == nullptr || PG_NARGS() > 2) {
    const std::optional<double> fraction = fraction_of(fcinfo, site);
    const Options& options = site.options(fcinfo);
    if (group == nullptr) {
      const MemoryScope scope(aggregate_memory(fcinfo));
      group = new_group(fraction, options);
    }
    check_same_settings(*group, fraction, options);
  }
  if (PG_ARGISNULL(1)) PG_RETURN_POINTER(group);

  const double x = site.value(1, PG_GETARG_DATUM(1));
  const bool counted = site.type_of(2) == INT8OID;
  if (!counted && group->values.has_room()) {
    group->values.add(x);
  } else {
    const MemoryScope scope(aggregate_memory(fcinfo));
    if (!counted) {
      group->values.add(x);
    } else if (!PG_ARGISNULL(2)) {
      add_counted(group->values, x, PG_GETARG_INT64(2));
    }
  }
  PG_RETURN_POINTER(group);
}

// The worker sorts its share here, so that the leader only merges.
PDR_FUNCTION(pdr_group_serialize) {
  auto* group = state_in<Group>(fcinfo);
  varlena* bytes = written(Encoder(group->sample(fcinfo), *group->options), sizeof group->fraction);
  std::memcpy(VARDATA(bytes), &group->fraction, sizeof group->fraction);
  PG_RETURN_POINTER(bytes);
}

// The bytes go on as they are, so that pdr_group_combine decodes them straight into the group's
// memory.
PDR_FUNCTION(pdr_group_deserialize) { return PG_GETARG_DATUM(0); }

PDR_FUNCTION(pdr_group_combine) {
  auto* group = state_in<Group>(fcinfo);
  if (!PG_ARGISNULL(1)) {
    const std::string_view bytes = bytes_of(PG_GETARG_DATUM(1));
    std::optional<double> fraction;
    std::memcpy(static_cast<void*>(&fraction), bytes.data(), sizeof fraction);
    const MemoryScope scope(aggregate_memory(fcinfo));
    StoredTally part = decode(bytes.substr(sizeof fraction));
    if (group == nullptr) group = new_group(fraction, part.options);
    check_same_settings(*group, fraction, part.options);
    group->values.add(std::move(part.tally));
  }
  if (group == nullptr) PG_RETURN_NULL();
  PG_RETURN_POINTER(group);
}

}  // namespace pdr::pg
