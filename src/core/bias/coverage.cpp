#include "core/bias/coverage.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/math.hpp"

namespace pdr {

// Any two neighbours in a sample have a stretch between them, and most mean nothing. A stretch
// counts if it reaches more than a bandwidth from the sample and holds more than a few stray rows.
// On a skewed column a bandwidth can span much of the target, so a stretch at an end or with a
// large share also counts, if chance would leave so long a run in only one pair of like samples in
// a hundred.
Uncovered uncovered_by(const Sample& sample, const Fit& target) {
  constexpr double kNotable = 0.01;
  constexpr double kLarge = 0.1;
  const Sample& wanted = target.sample();
  const Doubles positions = target.positions();
  const double longest_by_chance =
      target.options().discrete
          ? 0
          : math::log(100 * sample.rows) / math::log1p(sample.rows / wanted.rows);

  Uncovered uncovered;
  double most_rows = 0;
  std::size_t j = 0;
  for (std::size_t i = 0; i <= sample.size() && j < wanted.size(); poll_at(i++)) {
    const double next = i < sample.size() ? sample.values[i] : HUGE_VAL;
    const std::size_t first = j;
    double rows = 0;
    for (; j < wanted.size() && wanted.values[j] < next; poll_at(j++)) rows += wanted.counts[j];

    const auto is_remote = [&] {
      const double below = i > 0 ? target.position_of(sample.values[i - 1]) : -HUGE_VAL;
      const double above = target.position_of(next);
      return std::ranges::any_of(positions.subspan(first, j - first), [&](double position) {
        return std::min(position - below, above - position) > target.bandwidth();
      });
    };
    const bool stands_out = i == 0 || i == sample.size() || rows >= kLarge * wanted.rows;
    if (rows > longest_by_chance ? stands_out || is_remote()
                                 : rows >= kNotable * wanted.rows && is_remote()) {
      uncovered.share += rows;
      if (rows > most_rows) {
        most_rows = rows;
        uncovered.low = wanted.values[first];
        uncovered.high = wanted.values[j - 1];
      }
    }
    if (j < wanted.size() && wanted.values[j] == next) ++j;
  }
  uncovered.share /= wanted.rows;
  return uncovered.share >= kNotable ? uncovered : Uncovered();
}

void check_not_periodic(const Fit& fit) {
  if (const auto period = fit.options().period) {
    throw Error(Fault::bad_argument,
                "cannot match with a model that has period " + to_text(*period),
                "Bring all values into one turn of the circle, and fit without a period.");
  }
}

}  // namespace pdr
