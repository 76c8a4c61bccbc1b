#include "core/bias/weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/math.hpp"

namespace pdr {
namespace {

// How much of the target each of the sample's values stands for, in rows of the sample. A row of
// the target is split between the values on either side of it, so that their mean is its own.
Vector<double> loads_of(const Sample& sample, const Sample& target) {
  const Doubles x = sample.values;
  Vector<double> loads(x.size(), 0.0);
  std::size_t i = 0;
  for (std::size_t j = 0; j < target.size(); poll_at(j++)) {
    const double t = target.values[j];
    const double load = target.counts[j] * (sample.rows / target.rows);
    while (i + 1 < x.size() && x[i] < t) poll_at(i++);
    double lower = 0;
    if (i > 0 && t < x[i]) {
      const double unit = std::isfinite(x[i] - x[i - 1]) ? 1 : 0.5;
      lower = load * ((x[i] * unit - t * unit) / (x[i] * unit - x[i - 1] * unit));
      loads[i - 1] += lower;
    }
    loads[i] += load - lower;
  }
  return loads;
}

struct Stratum {
  std::size_t last;  // the place of its highest value in the sample
  double rows;
  double load;
};

// Wide strata give steady weights, and narrow ones leave little bias. So they hold a share that
// shrinks as the sample grows, of the sample and of the target alike, and narrow towards the ends,
// where one row can be far from the next.
Vector<Stratum> strata_of(const Sample& sample, Doubles loads, bool one_value_each) {
  const auto room_after = [&](double below) {
    return one_value_each ? 0
                          : math::pow(std::max(1.0, std::min(below, sample.rows - below)), 0.75);
  };
  Vector<Stratum> strata;
  double rows_below = 0;
  double load_below = 0;
  for (std::size_t i = 0; i < sample.size();) {
    const double most_rows = room_after(rows_below);
    const double most_load = room_after(load_below);
    Stratum stratum{};
    do {
      stratum = {i, stratum.rows + sample.counts[i], stratum.load + loads[i]};
      poll_at(i++);
    } while (i < sample.size() && stratum.rows + sample.counts[i] <= most_rows &&
             stratum.load + loads[i] <= most_load);
    strata.push_back(stratum);
    rows_below += stratum.rows;
    load_below += stratum.load;
  }
  return strata;
}

// The load that a stratum may not carry goes to the nearest strata with room, which resemble it
// most. The excess moves in one direction first, and what is left at the end comes back.
Vector<double> capped_weights(const Vector<Stratum>& strata, double max_weight, bool up_first) {
  const std::size_t count = strata.size();
  Vector<double> weights(count, 0.0);
  double excess = 0;
  for (std::size_t step = 0; step < 2 * count; poll_at(step++)) {
    const std::size_t along = step < count ? step : 2 * count - 1 - step;
    const std::size_t i = up_first ? along : count - 1 - along;
    if (step < count) excess += strata[i].load;
    const double wanted = weights[i] + excess / strata[i].rows;
    weights[i] = std::min(wanted, max_weight);
    excess = (wanted - weights[i]) * strata[i].rows;
  }
  return weights;
}

}  // namespace

void check_max_weight(double max_weight) {
  if (!(max_weight >= 1)) out_of_range("max_weight", max_weight, "1 or more");
}

MatchWeights::MatchWeights(const Fit& sample_fit, const Fit& target,
                           std::optional<double> max_weight)
    : lowest_(std::max(sample_fit.options().lowest_valid(), target.options().lowest_valid())),
      highest_(std::min(sample_fit.options().highest_valid(), target.options().highest_valid())) {
  check_not_periodic(sample_fit);
  check_not_periodic(target);
  const Sample sample = sample_fit.sample().within(lowest_, highest_);
  if (sample.empty() || target.empty()) return;

  const Vector<Stratum> strata =
      strata_of(sample, loads_of(sample, target.sample()),
                sample_fit.options().discrete || target.options().discrete);
  // Rows outside the target's limits weigh nothing, so the others weigh more.
  const double scale = sample_fit.sample().rows / sample.rows;
  const double cap = max_weight.value_or(std::max(std::sqrt(sample_fit.sample().rows), scale));
  weights_ = capped_weights(strata, cap / scale, true);
  const Vector<double> mirrored = capped_weights(strata, cap / scale, false);
  for (std::size_t i = 0; i < strata.size(); poll_at(i++)) {
    weights_[i] = std::min(scale * std::midpoint(weights_[i], mirrored[i]), cap);
    if (i + 1 == strata.size()) break;
    const double last = sample.values[strata[i].last];
    const double next = sample.values[strata[i].last + 1];
    const double middle = std::midpoint(last, next);
    ends_.push_back(middle < next ? middle : last);
  }
  uncovered_ = uncovered_by(sample, target);
}

}  // namespace pdr
