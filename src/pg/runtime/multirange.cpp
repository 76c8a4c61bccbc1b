// Ranges as SQL's nummultirange.
#include "pg/runtime/multirange.hpp"

#include <array>
#include <charconv>

#include "pg/runtime/arguments.hpp"

extern "C" {
#include <utils/multirangetypes.h>
#include <utils/rangetypes.h>
#include <utils/typcache.h>
}

namespace pdr::pg {
namespace {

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

}  // namespace pdr::pg
