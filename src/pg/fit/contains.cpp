// mpr_contains. Converting a numeric is slow, and a join brings a few multiranges again and again,
// so they are converted once and cached. No row costs time in proportion to the pieces.
#include <array>
#include <cmath>
#include <utility>

#include "core/fit/ranges.hpp"
#include "pg/model/memo.hpp"
#include "pg/model/stored.hpp"

extern "C" {
#include <utils/multirangetypes.h>
#include <utils/typcache.h>
}

namespace pdr::pg {
namespace {

// The outermost double that the bound admits.
double admitted_by(const RangeBound& bound) {
  const double outward = bound.lower ? -HUGE_VAL : HUGE_VAL;
  if (bound.infinite) return outward;
  const double x = from_numeric(bound.val);
  if (std::isnan(x)) return HUGE_VAL;  // numeric sorts NaN last
  return bound.inclusive ? x : std::nextafter(x, -outward);
}

// The pieces of a multirange that is not toasted, converted as they are asked for.
class Pieces {
 public:
  explicit Pieces(const varlena* value)
      : multirange_(reinterpret_cast<const MultirangeType*>(value)),
        type_(call([] { return lookup_type_cache(NUMRANGEOID, TYPECACHE_RANGE_INFO); })) {}

  [[nodiscard]] Ranges all() const {
    Ranges ranges;
    for (uint32 i = 0; i < multirange_->rangeCount; poll_at(++i)) {
      const auto [lower, upper] = bounds(i);
      ranges.add(admitted_by(lower), admitted_by(upper));
    }
    return ranges;
  }

  [[nodiscard]] bool contains(double x) const {
    uint32 first = 0;  // of the pieces that do not end below x
    for (uint32 end = multirange_->rangeCount; first < end;) {
      const uint32 middle = first + (end - first) / 2;
      if (admitted_by(bounds(middle).second) < x) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first < multirange_->rangeCount && x >= admitted_by(bounds(first).first);
  }

 private:
  [[nodiscard]] std::pair<RangeBound, RangeBound> bounds(uint32 i) const {
    std::pair<RangeBound, RangeBound> ends{};
    multirange_get_bounds(type_, multirange_, i, &ends.first, &ends.second);
    return ends;
  }

  const MultirangeType* multirange_;
  TypeCacheEntry* type_;
};

// Of the bytes as they are, even if compressed. A TOASTed value is read once for each call site.
Digest digest_of_ranges(Datum datum, CallSite& site) {
  const auto* value = reinterpret_cast<const varlena*>(DatumGetPointer(datum));
  if (!VARATT_IS_EXTERNAL(value)) {
    return digest_of_bytes({reinterpret_cast<const char*>(value), VARSIZE_ANY(value)});
  }
  return Memo<Digest>::of(site).find_or_put(
      name_of(datum), [=] { return digest_of_bytes(Detoasted(datum).bytes()); });
}

// Where each row has a range of its own, caching them would only cost time.
class RecentDigests {
 public:
  bool is_new(const Digest& digest) {
    return std::exchange(seen_[digest[0] % seen_.size()], digest[1]) != digest[1];
  }

 private:
  std::array<std::uint64_t, 1024> seen_{};
};

}  // namespace

PDR_FUNCTION(mpr_contains) {
  // A longer value in memory takes more time to recognise than to search.
  constexpr std::size_t kLongestDigested = 16 << 10;
  CallSite& site = CallSite::of(fcinfo);
  const double x = site.value(1, PG_GETARG_DATUM(1));
  const auto answer = [&](const auto& ranges) {
    if (ranges.contains(x)) PG_RETURN_BOOL(true);
    // The range may be of two columns, which read their values in another way.
    const double in_point = unwidened(site.type_of(1) == FLOAT4OID ? PG_GETARG_FLOAT4(1) : x);
    PG_RETURN_BOOL(in_point != x && ranges.contains(in_point));
  };
  const Datum datum = PG_GETARG_DATUM(0);
  auto* value = reinterpret_cast<varlena*>(DatumGetPointer(datum));
  if (!VARATT_IS_EXTENDED(value) && VARSIZE(value) > kLongestDigested) return answer(Pieces(value));

  const Digest digest = digest_of_ranges(datum, site);
  Cached<Ranges> ranges(Cache::of_answers(), digest, 0);
  if (!ranges) {
    const Pieces pieces(call([=] { return pg_detoast_datum(value); }));
    const bool is_toasted = VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value);
    if (!is_toasted && site.state<RecentDigests>().is_new(digest)) return answer(pieces);
    const Ranges all = pieces.all();
    ranges.emplace(all);
  }
  return answer(*ranges);
}

}  // namespace pdr::pg
