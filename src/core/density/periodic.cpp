#include "core/density/periodic.hpp"

#include <algorithm>
#include <cmath>

#include "core/density/bandwidth.hpp"
#include "core/density/gaussian.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

constexpr double kReach = 11;  // in bandwidths, as for GaussSum at its most rows

// Appends the copies of the angles that lie beyond one seam, going outward. They reach past the
// first copy, since an isolated value is scored by its nearest rows however far they are.
void add_copies(const Sample& angles, double step, double reach, Tally& line) {
  const std::size_t size = angles.size();
  const auto place = [&](std::size_t k) { return step > 0 ? k % size : size - 1 - k % size; };
  const double first = angles.values[place(0)] + step;
  for (std::size_t k = 0;; ++k) {
    const std::size_t turns = k / size + 1;
    const double copy = angles.values[place(k)] + step * static_cast<double>(turns);
    if (!std::isfinite(copy) || std::abs(copy - first) > reach) return;
    line.values.push_back(copy);
    line.counts.push_back(angles.counts[place(k)]);
    line.rows += line.counts.back();
    poll_at(k);
  }
}

}  // namespace

Periodic::Periodic(const Sample& sample, const Options& options)
    : values_(sample.values), circle_(Circle::of(options.period.value_or(1), values_.front())) {
  const Tally angles = circle_.angles_of(sample);
  bandwidth_ = choose_bandwidth(unrolled(angles.sample(), circle_.period).sample(), options);
  const double h = std::min(bandwidth_, circle_.widest_bandwidth());

  if (h > 0) add_copies(angles.sample(), -circle_.period, kReach * h, extended_);
  std::ranges::reverse(extended_.values);
  std::ranges::reverse(extended_.counts);
  const auto first = static_cast<Index>(extended_.values.size());
  extended_.values.insert(extended_.values.end(), angles.values.begin(), angles.values.end());
  extended_.counts.insert(extended_.counts.end(), angles.counts.begin(), angles.counts.end());
  extended_.rows += angles.rows;
  if (h > 0) add_copies(angles.sample(), circle_.period, kReach * h, extended_);
  copies_ = extended_.rows / angles.rows;
  line_ = h > 0 ? std::make_unique<Gaussian>(extended_.sample(), h, angles.rows)
                : make_estimator(extended_.sample(), 0, {});

  places_.resize(sample.size());
  sources_.assign(extended_.values.size(), UINT32_MAX);
  scores_.resize(sample.size());
  const Doubles line_scores = line_->scores();
  for (std::size_t i = 0, place = 0; i < sample.size(); ++i, ++place) {
    const double angle = circle_.wrap(values_[i]);
    if (place >= angles.values.size() || angles.values[place] != angle) {
      place = count_below(angles.values, angle);
    }
    places_[i] = first + static_cast<Index>(place);
    sources_[places_[i]] = static_cast<Index>(i);
    scores_[i] = line_scores[places_[i]];
    poll_at(i);
  }
}

std::optional<std::size_t> Periodic::index_of(double x) const {
  const double angle = circle_.wrap(x);
  const Doubles line = extended_.values;
  for (std::size_t i = count_below(line, angle); i < line.size() && line[i] == angle; ++i) {
    if (sources_[i] != UINT32_MAX) return sources_[i];
  }
  return std::nullopt;
}

bool Periodic::adjoin(std::size_t i) const {
  return places_[i + 1] == places_[i] + 1 && values_[i + 1] - values_[i] < circle_.period;
}

std::size_t Periodic::first_doubtful_gap(std::size_t first, std::size_t last, double score) const {
  for (; first < last && adjoin(first); poll_at(++first)) {
    const std::size_t place = places_[first];
    if (line_->first_doubtful_gap(place, place + 1, score) == place) break;
  }
  return first;
}

double Periodic::ceiling_before(std::size_t i) const {
  return i > 0 && i < values_.size() && adjoin(i - 1) ? line_->ceiling_before(places_[i])
                                                      : HUGE_VAL;
}

}  // namespace pdr
