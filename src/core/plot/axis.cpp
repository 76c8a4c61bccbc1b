#include "core/plot/axis.hpp"

#include <cmath>

#include "core/base/math.hpp"

namespace pdr::plot {
namespace {

constexpr double kStrip = 0.12;

// Wide enough to hold several numbers that print differently.
Span opened(const Span& span, bool log) {
  const double size = std::max({-span.low, span.high, log ? 1.0 : 0.0});
  const double least = std::max(size * 1e-14, 1e-321);
  if (span.low == span.high) return span.padded(log || size == 0 ? 1 : std::max(size / 10, least));
  return span.high - span.low < least ? span.padded(least) : span;
}

}  // namespace

Axis::Axis(const Extent& extent) : extent_(extent) {
  Span& bulk = extent_.bulk;
  bulk = opened(bulk, extent.log);
  extent_.all = extent.all.joined(bulk);
  knee_ = std::max(bulk.part(1.0 / 32), std::numeric_limits<double>::denorm_min());
  if (squeezed(extent_.all.low, bulk.low) > 0) places_.low = kStrip;
  if (squeezed(bulk.high, extent_.all.high) > 0) places_.high = 1 - kStrip;
}

// In halves and logarithms, since both the distance and its ratio to the knee may overflow.
double Axis::squeezed(double from, double to) const {
  return math::log(finite(to / 2 - from / 2 + knee_)) - math::log(knee_);
}

double Axis::place_of(double position) const {
  const Span& bulk = extent_.bulk;
  const Span& all = extent_.all;
  if (position <= all.low) return 0;
  if (position >= all.high) return 1;
  if (position < bulk.low && places_.low > 0) {
    return kStrip * (1 - squeezed(position, bulk.low) / squeezed(all.low, bulk.low));
  }
  if (position > bulk.high && places_.high < 1) {
    return 1 - kStrip * (1 - squeezed(bulk.high, position) / squeezed(bulk.high, all.high));
  }
  const double unit = std::isfinite(bulk.part(1)) ? 1 : 0.5;
  const double share = Span{bulk.low, position}.part(unit) / bulk.part(unit);
  return std::lerp(places_.low, places_.high, std::clamp(share, 0.0, 1.0));
}

double Axis::place_of_value(double value) const {
  if (!extent_.log) return place_of(value);
  return value > 0 ? place_of(math::log(value)) : 0;
}

double Axis::position_at(double place) const {
  const Span& bulk = extent_.bulk;
  const Span& all = extent_.all;
  const auto half_distance = [&](double into_strip, double whole_strip) {
    return std::max(0.0, math::exp(into_strip / kStrip * whole_strip + math::log(knee_)) - knee_);
  };
  if (place < places_.low) {
    const double half = half_distance(places_.low - place, squeezed(all.low, bulk.low));
    return std::max(all.low, bulk.low - half - half);
  }
  if (place > places_.high) {
    const double half = half_distance(place - places_.high, squeezed(bulk.high, all.high));
    return std::min(all.high, bulk.high + half + half);
  }
  return std::lerp(bulk.low, bulk.high, (place - places_.low) / places_.part(1));
}

double Axis::value_of(double position) const {
  return extent_.log ? finite(math::exp(position)) : position;
}

std::string Axis::label(double value) const {
  const auto& bulk = extent_.bulk;
  const double size = extent_.log ? 1 : std::min(std::abs(value), std::max(-bulk.low, bulk.high));
  const double shared_digits = math::log10(size / finite(bulk.part(1)));
  return number_text(value, 4 + static_cast<int>(std::clamp(shared_digits, 0.0, 13.0)));
}

}  // namespace pdr::plot
