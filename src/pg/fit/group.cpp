// The transition, combine and transfer functions of Group.
#include "pg/fit/group.hpp"

#include "core/model/codec.hpp"
#include "core/model/stored_cutoffs.hpp"
#include "pg/model/type.hpp"

namespace pdr::pg {
namespace {

// (state, x, count [, options])
Datum add_counted(FunctionCallInfo fcinfo) {
  CallSite& site = CallSite::of(fcinfo);
  const Options& options = site.options(fcinfo);
  const double count = PG_ARGISNULL(1) || PG_ARGISNULL(2) ? 0 : site.value(2, PG_GETARG_DATUM(2));
  if (!(count >= 0) || count != std::floor(count)) {
    out_of_range("count", count, "a whole number, 0 or more");
  }
  return changed_state<Group>(fcinfo, [&](Group& group) {
    group.use(options);
    if (count == 0) return;
    const double x = site.value(1, PG_GETARG_DATUM(1));
    note_rounding(group.collapse, site.type_of(1), PG_GETARG_DATUM(1), x, count);
    group.values.add(x, count);
  });
}

}  // namespace

std::optional<double> GroupFraction::given(FunctionCallInfo fcinfo, CallSite& site) {
  constexpr int kArgument = 2;
  if (site.type_of(kArgument) != FLOAT8OID) return kDefaultFraction;
  if (PG_ARGISNULL(kArgument)) return std::nullopt;
  const double fraction = site.setting(PG_GETARG_DATUM(kArgument));
  check_fraction(fraction);
  return fraction;
}

std::optional<double> GroupFraction::get() const {
  return value_ > 0 ? std::optional(value_) : std::nullopt;
}

void GroupFraction::use(std::optional<double> fraction) {
  if (value_ == kUnset) value_ = fraction.value_or(kNull);
  if (get() == fraction) return;
  const auto text = [](std::optional<double> f) { return f ? to_text(*f) : "NULL"; };
  throw Error(Fault::bad_argument,
              "fraction differs within a group: " + text(get()) + " and " + text(fraction),
              "Give every row of a group the same fraction.");
}

void Group::use(const Options& given) {
  static constexpr Options kDefaults;
  if (options != nullptr) return check_same_options(*options, given);
  check_one_column(given);
  options = given == kDefaults ? &kDefaults : ::new (allocate(sizeof given)) Options(given);
}

// The worker sorts its share here, so that the leader only merges.
void Group::write(ByteWriter& writer) {
  writer.put_text(to_text(*options));
  fraction.write(writer);
  collapse.write(writer);
  put_sample(writer, values.tally().sample());
  check_stored_size(values.tally().values.size(), writer.size());
}

void Group::merge(ByteReader& reader) {
  use(parse_options(reader.text()));
  fraction.merge(reader);
  collapse.merge(reader);
  values.add(read_tally(reader));
}

varlena* encoded(const Sample& sample, const Options& options) {
  const Encoder encoder(sample, options, stored_cutoffs_for(sample, options));
  check_stored_size(encoder.distinct(), encoder.size());
  varlena* bytes = new_varlena(encoder.size());
  encoder.write(VARDATA(bytes));
  return bytes;
}

// (state, x [, fraction] [, options]). A bigint in the third place is a count.
PDR_FUNCTION(pdr_group_add) {
  CallSite& site = CallSite::of(fcinfo);
  if (site.type_of(2) == INT8OID) return add_counted(fcinfo);
  const double x = PG_ARGISNULL(1) ? NAN : site.value(1, PG_GETARG_DATUM(1));
  const auto use_settings = [&](Group& group) {
    if (!PG_ARGISNULL(0) && PG_NARGS() == 2) return;
    group.use(site.options(fcinfo));
    group.fraction.use(GroupFraction::given(fcinfo, site));
  };
  auto* known = state_in<Group>(fcinfo);
  if (known != nullptr && std::abs(x) < CollapseCheck::kLarge && known->values.has_room()) {
    use_settings(*known);
    known->values.add(x);
    PG_RETURN_POINTER(known);
  }
  return changed_state<Group>(fcinfo, [&](Group& group) {
    use_settings(group);
    if (PG_ARGISNULL(1)) return;
    note_rounding(group.collapse, site.type_of(1), PG_GETARG_DATUM(1), x);
    group.values.add(x);
  });
}

PDR_FUNCTION(pdr_group_add_counted) { return add_counted(fcinfo); }

PDR_FUNCTION(pdr_group_serialize) { return serialized<Group>(fcinfo); }

// The deserial function of every aggregate: see combined().
PDR_FUNCTION(pdr_group_deserialize) { return PG_GETARG_DATUM(0); }

PDR_FUNCTION(pdr_group_combine) { return combined<Group>(fcinfo); }

}  // namespace pdr::pg
