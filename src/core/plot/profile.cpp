#include "core/plot/profile.hpp"

#include <cmath>

#include "core/tally/search.hpp"
#include "core/tally/statistics.hpp"

namespace pdr::plot {
namespace {

// The values at the quantiles p and 1 - p, or the next ones inward. To interpolate would let one
// wild value of a small sample stretch the axis.
Span middle_of(const Sample& sample, double p) {
  poll();
  const Doubles x = sample.values;
  const double low = quantile(sample, p);
  const double high = quantile(sample, 1 - p);
  const std::size_t first = std::min(count_below(x, low), x.size() - 1);
  const std::size_t last = count_below(x, std::nextafter(high, HUGE_VAL));
  if (last <= first) return {x[first - 1], x[first]};
  return {x[first], x[last - 1]};
}

double threshold_at(const Ranking& ranking, double rows, double level) {
  return can_judge(rows, level) ? ranking.flag_threshold(level) : -HUGE_VAL;
}

}  // namespace

Extent extent_of(const Sample& positions, double margin) {
  const Span all{positions.values.front(), positions.values.back()};

  // A little more than the middle 99%, unless that would leave the middle half too thin to see.
  Span core = middle_of(positions, 0.25);
  for (int part = 8; part <= 64 && core.low == core.high; part *= 2) {
    core = middle_of(positions, 1.0 / part);
  }
  const double unit = std::max(core.part(1), margin);
  const Span widest = core.padded(unit > 0 ? 16 * unit : HUGE_VAL);
  const Span usual = middle_of(positions, 0.005).joined(core);
  const Span wanted = usual.padded(std::max(usual.part(0.15), margin));

  // It ends at a value, and takes in a tail that is too short to be worth a strip.
  const Sample held = positions.within(std::max(wanted.low, widest.low),  //
                                       std::min(wanted.high, widest.high));
  Span bulk{held.values.front(), held.values.back()};
  const Span near = bulk.padded(std::max(bulk.part(0.3), 2 * margin));
  if (all.low >= near.low) bulk.low = all.low;
  if (all.high <= near.high) bulk.high = all.high;
  return {bulk.padded(std::max(margin, bulk.part(0.01))), all};
}

Extent extent_of(const Circle& circle) {
  return {.bulk = {circle.seam, circle.seam + circle.period}, .turn = circle.period};
}

Extent extent_of(const Fit& fit) {
  if (const auto period = fit.options().period) {
    return extent_of(Circle::of(*period, fit.sample().values.front()));
  }
  const Sample positions{fit.positions(), fit.sample().counts, fit.sample().rows};
  Extent extent = extent_of(positions, finite(3 * fit.bandwidth()));
  extent.log = fit.options().scale == Scale::log;
  if (has_bars(fit)) {
    extent.bulk = extent.bulk.padded(extent.bulk.part(0.06));
    extent.whole = true;
    for (std::size_t i = 0; i < positions.size() && extent.whole; poll_at(i++)) {
      extent.whole = fit.sample().values[i] == std::floor(fit.sample().values[i]);
    }
  } else {
    extent.bulk = {std::max(extent.bulk.low, fit.position_of(fit.options().lowest_valid())),
                   std::min(extent.bulk.high, fit.position_of(fit.options().highest_valid()))};
  }
  return extent;
}

Zones::Zones(const Ranking& ranking, double rows)
    : at_1_(threshold_at(ranking, rows, 0.01)), at_5_(threshold_at(ranking, rows, 0.05)) {}

Flagged Zones::count(Doubles scores, Doubles counts) const {
  Flagged flagged;
  for (std::size_t i = 0; i < scores.size(); poll_at(i++)) {
    if (scores[i] < at_5_) flagged.at_5 += counts[i];
    if (scores[i] < at_1_) flagged.at_1 += counts[i];
  }
  return flagged;
}

Profile::Profile(Fit& fit, const Axis& axis, int count)
    : slices(count), to_scale(axis.bulk_places()), bars(has_bars(fit)) {
  const Sample& sample = fit.sample();
  const Doubles positions = fit.positions();
  const Doubles scores = fit.estimator().scores();
  const Zones zones(fit.ranking(), sample.rows);
  flagged = zones.count(scores, sample.counts);
  const bool smooth = fit.options().adaptive == Adaptive::none;

  // The curve is shaded wherever it is as low as at some flagged row.
  double shaded_at_1 = -1;
  double shaded_at_5 = -1;
  std::size_t i = count_below(positions, axis.all().low);
  for (int s = 0; s < count; ++s) {
    poll();
    Slice& slice = slices[s];
    const Span span{axis.position_at(place(s - 0.5)), axis.position_at(place(s + 0.5))};
    const bool may_hide_peak = !smooth || span.part(4) >= fit.bandwidth();
    if (!bars) slice.height = fit.density(axis.value_of(axis.position_at(place(s))));
    const double end = s + 1 == count ? std::nextafter(axis.all().high, HUGE_VAL) : span.high;
    for (; i < sample.size() && positions[i] < end; poll_at(i++)) {
      const Zone zone = zones.of(scores[i]);
      slice.worst_row = std::min(slice.worst_row.value_or(zone), zone);
      if (zone == Zone::ordinary && !may_hide_peak) continue;
      const double height = bars ? sample.counts[i] / sample.rows : fit.estimator().density_of(i);
      if (may_hide_peak && height > slice.height) {
        slice.height = height;
        slice.zone = zone;
      }
      const double shaded = fit.estimator().density_for(scores[i]);
      if (zone != Zone::ordinary) shaded_at_5 = std::max(shaded_at_5, shaded);
      if (zone == Zone::flagged_at_1) shaded_at_1 = std::max(shaded_at_1, shaded);
    }
  }
  for (Slice& slice : slices) {
    if (!bars) slice.zone = slice.height <= shaded_at_5 ? Zone::flagged_at_5 : Zone::ordinary;
    if (!bars && slice.height <= shaded_at_1) slice.zone = Zone::flagged_at_1;
    slice.height = finite(slice.height);
    peak = std::max(peak, slice.height);
  }
}

}  // namespace pdr::plot
