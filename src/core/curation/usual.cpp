#include "core/curation/usual.hpp"

#include "core/base/saturated.hpp"

namespace pdr {

Side Usual::side_of(double x) const {
  if (std::isnan(x) || mpr50.size() == 0 || mpr50.contains(x)) return Side::none;
  if (x < mpr50.lows.front()) return Side::low;
  return x > mpr50.highs.back() ? Side::high : Side::between;
}

// Gaps and widths are halved, because a whole one can overflow.
double Usual::distance(double x, std::optional<double> period) const {
  double fold = HUGE_VAL;
  double gap = HUGE_VAL;
  double covered = 0;
  for (std::size_t i = 0; i < bulk.size(); ++i) {
    const double low = bulk.lows[i];
    const double high = bulk.highs[i];
    const double length = high / 2 - low / 2;
    if (period) {
      const double turned = std::remainder(x, *period) - std::remainder(low + length, *period);
      gap = std::min(gap, std::abs(std::remainder(turned, *period)) / 2 - length / 2);
    } else {
      gap = std::min(gap, std::max(low / 2 - x / 2, x / 2 - high / 2));
      if (x > 0 && bulk.lows.front() > 0) fold = std::min(fold, std::max(low / x, x / high));
    }
    covered += length;
  }
  if (gap <= 0) return 1;
  if (fold < HUGE_VAL) return fold;
  const double width = period ? covered : bulk.highs.back() / 2 - bulk.lows.front() / 2;
  return saturated(1 + gap / (width > 0 ? width : 0.5));
}

}  // namespace pdr
