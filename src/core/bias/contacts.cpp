#include "core/bias/contacts.hpp"

#include <algorithm>
#include <cfloat>
#include <string>

#include "core/base/error.hpp"

namespace pdr {
namespace {

constexpr double kContactAngstroms = 8;
constexpr std::int64_t kLeastSeparation = 5;
constexpr std::int64_t kFewestToDrop = 1024;

}  // namespace

void ContactPrecision::set_top(std::int64_t top) {
  if (top < 1) out_of_range("top", static_cast<double>(top), "1 or more");
  if (top_ != 0 && top_ != top) {
    throw Error(Fault::bad_argument,
                "top differs within a group: " + std::to_string(std::min(top, top_)) + " and " +
                    std::to_string(std::max(top, top_)),
                "Group by protein, and give each of its pairs the same top.");
  }
  top_ = top;
}

void ContactPrecision::add(double score, double distance, std::int64_t separation,
                           std::int64_t top) {
  set_top(top);
  if (distance < 0) out_of_range("distance", distance, "0 or more, or NULL where it is unknown");
  score = std::clamp(score, -DBL_MAX, DBL_MAX);  // an infinite score still has a place in the order
  if (separation < kLeastSeparation || std::isnan(distance) || !(score >= cut_)) return;
  scores_.side(distance < kContactAngstroms).add(score);
  if (++added_ >= std::max(top_, kFewestToDrop)) drop_all_but_top();
}

// Pairs tied at the cut all stay.
void ContactPrecision::drop_all_but_top() {
  const Sample hits = scores_.sample(true);
  const Sample misses = scores_.sample(false);
  double from_here_up = hits.rows + misses.rows;
  for_each_value(hits, misses, [&](double score, double hit, double missed) {
    if (from_here_up >= static_cast<double>(top_)) cut_ = score;
    from_here_up -= hit + missed;
  });
  for (const bool in_contact : {true, false}) {
    Tally kept = copy_of(scores_.sample(in_contact).within(cut_, DBL_MAX));
    kept.invalid = 0;
    scores_.side(in_contact) = {};
    scores_.side(in_contact).add(std::move(kept));
  }
  added_ = 0;
}

std::optional<double> ContactPrecision::precision() {
  const Sample hits = scores_.sample(true);
  const Sample misses = scores_.sample(false);
  double above = hits.rows + misses.rows;
  const double places = std::min(above, static_cast<double>(top_));
  if (places == 0) return std::nullopt;
  double placed_hits = 0;
  for_each_value(hits, misses, [&](double /*score*/, double hit, double missed) {
    const double tied = hit + missed;
    above -= tied;
    placed_hits += hit * std::clamp(places - above, 0.0, tied) / tied;
  });
  return placed_hits / places;
}

void ContactPrecision::write(ByteWriter& writer) {
  drop_all_but_top();
  writer.put_number(top_);
  scores_.write(writer);
}

void ContactPrecision::merge(ByteReader& reader) {
  set_top(static_cast<std::int64_t>(reader.number()));
  scores_.merge(reader);
}

}  // namespace pdr
