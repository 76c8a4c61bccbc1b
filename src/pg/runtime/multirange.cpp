// Ranges to and from SQL's nummultirange.
#include "pg/runtime/multirange.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "pg/runtime/arguments.hpp"

extern "C" {
#include <utils/multirangetypes.h>
#include <utils/rangetypes.h>
#include <utils/typcache.h>
}

namespace pdr::pg {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

TypeCacheEntry* numrange_type() { return lookup_type_cache(NUMRANGEOID, TYPECACHE_RANGE_INFO); }

RangeBound closed_bound(double x, bool lower) {
  // PostgreSQL's own printing would turn 1e23 into 9.999999999999999e22.
  std::array<char, 32> text{};
  std::to_chars(text.data(), &text.back(), x, std::chars_format::scientific);
  const Datum number = DirectFunctionCall3(numeric_in, CStringGetDatum(text.data()),
                                           ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
  return {.val = number, .infinite = false, .inclusive = true, .lower = lower};
}

RangeType* closed_range(TypeCacheEntry* type, double low, double high) {
  RangeBound lower = closed_bound(low, true);
  RangeBound upper = high == low ? lower : closed_bound(high, false);
  upper.lower = false;
#if PG_VERSION_NUM >= 160000
  return make_range(type, &lower, &upper, false, nullptr);
#else
  return make_range(type, &lower, &upper, false);
#endif
}

// The outermost double that the bound admits.
double admitted_by(const RangeBound& bound) {
  const double outward = bound.lower ? -kInfinity : kInfinity;
  if (bound.infinite) return outward;
  const double x = from_numeric(bound.val);
  if (std::isnan(x)) return kInfinity;  // numeric sorts NaN last
  return bound.inclusive ? x : std::nextafter(x, -outward);
}

Ranges ranges_of(Datum datum) {
  Ranges ranges;
  call([&] {
    const MultirangeType* multirange = DatumGetMultirangeTypeP(datum);
    for (uint32 i = 0; i < multirange->rangeCount; ++i) {
      RangeBound lower;
      RangeBound upper;
      multirange_get_bounds(numrange_type(), multirange, i, &lower, &upper);
      ranges.add(admitted_by(lower), admitted_by(upper));
    }
  });
  return ranges;
}

// Converting a numeric is slow, and a join brings a few multiranges again and again.
class RangeCache {
 public:
  const Ranges& find(Datum datum, MemoryContext memory) {
    const std::string_view bytes = bytes_of(datum);
    if (!last_->holds(bytes)) {
      last_ = &slots_[std::hash<std::string_view>()(bytes) % slots_.size()];
      if (!last_->holds(bytes)) {
        const Ranges ranges = ranges_of(datum);
        const MemoryScope scope(memory);
        *last_ = Slot{{bytes.begin(), bytes.end()}, ranges};
      }
    }
    return last_->ranges;
  }

 private:
  struct Slot {
    Vector<char> bytes;
    Ranges ranges;

    [[nodiscard]] bool holds(std::string_view other) const {
      return other == std::string_view(bytes.data(), bytes.size());
    }
  };

  std::array<Slot, 251> slots_;
  Slot* last_ = slots_.data();
};

}  // namespace

Datum numrange_of(double low, double high) {
  return call([=] { return PointerGetDatum(closed_range(numrange_type(), low, high)); });
}

Datum nummultirange_of(const Ranges& ranges) {
  Vector<RangeType*> parts(ranges.size());
  return call([&] {
    TypeCacheEntry* type = numrange_type();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      CHECK_FOR_INTERRUPTS();
      parts[i] = closed_range(type, ranges.lows[i], ranges.highs[i]);
    }
    return PointerGetDatum(
        make_multirange(NUMMULTIRANGEOID, type, static_cast<int32>(parts.size()), parts.data()));
  });
}

PDR_FUNCTION(mpr_contains) {
  CallSite& site = CallSite::of(fcinfo);
  const Ranges& ranges = site.state<RangeCache>().find(PG_GETARG_DATUM(0), site.context());
  const double x = site.value(1, PG_GETARG_DATUM(1));
  if (ranges.contains(x)) PG_RETURN_BOOL(true);
  // The range may be of two columns, which read their values in another way.
  const double in_point = unwidened(site.type_of(1) == FLOAT4OID ? PG_GETARG_FLOAT4(1) : x);
  PG_RETURN_BOOL(in_point != x && ranges.contains(in_point));
}

}  // namespace pdr::pg
