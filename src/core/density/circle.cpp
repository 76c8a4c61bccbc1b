#include "core/density/circle.hpp"

#include <algorithm>
#include <cmath>

#include "core/tally/search.hpp"

namespace pdr {
namespace {

// The distance between the quartiles of the line that starts at value `first`.
double spread_from(const Sample& angles, double period, Doubles rows_through, std::size_t first) {
  const auto value_of = [&](double row) {
    row += first > 0 ? rows_through[first - 1] : 0;
    const bool wrapped = row >= angles.rows;
    const double x =
        angles.values[count_below(rows_through, row - (wrapped ? angles.rows : 0) + 1)];
    return x - angles.values[first] + (wrapped ? period : 0);
  };
  const auto quartile = [&](double p) {
    const double place = p * (angles.rows - 1);
    const double row = std::floor(place);
    return std::lerp(value_of(row), value_of(std::ceil(place)), place - row);
  };
  return quartile(0.75) - quartile(0.25);
}

// The index of the angle that follows the cut.
std::size_t cut_of(const Sample& angles, double period) {
  const Doubles x = angles.values;
  const auto gap_before = [&](std::size_t i) {
    return i > 0 ? x[i] - x[i - 1] : period - (x.back() - x.front());
  };
  double widest = 0;
  Vector<double> rows_through(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    widest = std::max(widest, gap_before(i));
    rows_through[i] = angles.counts[i] + (i > 0 ? rows_through[i - 1] : 0);
    poll_at(i);
  }
  std::size_t best = 0;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < x.size(); ++i) {
    poll_at(i);
    if (gap_before(i) < widest - 1e-12 * period) continue;
    if (const double spread = spread_from(angles, period, rows_through, i); spread < least) {
      least = spread;
      best = i;
    }
  }
  return best;
}

// 300.1 and -59.9 differ by rounding once they are in one turn, and that is no spread.
bool are_one_angle(double low, double high, double period) {
  return high - low <= std::min(1e-14 * period, 1e-10 * std::abs(high));
}

}  // namespace

double Circle::wrap_outside(double x) const {
  double angle = std::fmod(x, period);
  if (!holds(angle)) angle += angle < seam ? period : -period;
  return holds(angle) ? angle + 0.0 : seam;
}

Tally Circle::angles_of(const Sample& sample) const {
  if (holds(sample.values.front()) && holds(sample.values.back())) return copy_of(sample);
  Vector<double> angles(sample.size());
  for (std::size_t i = 0; i < angles.size(); ++i) {
    angles[i] = wrap(sample.values[i]);
    poll_at(i);
  }
  return tally_of(angles, sample.counts);
}

Tally unrolled(const Sample& angles, double period) {
  const std::size_t cut = cut_of(angles, period);
  const std::size_t size = angles.size();
  // Of the two parts of the turn, the part that moves is the one that then stays nearer to zero.
  const bool move_down = angles.values[cut] > 0;
  Tally line{{}, {}, angles.rows, angles.invalid};
  line.values.reserve(size);
  line.counts.reserve(size);
  for (std::size_t i = 0; i < size; poll_at(++i)) {
    const bool wrapped = cut + i >= size;
    const std::size_t from = cut + i - (wrapped ? size : 0);
    const double turn = cut == 0 || wrapped == move_down ? 0 : move_down ? -period : period;
    const double x = angles.values[from] + turn;
    if (i == 0 || !are_one_angle(line.values.back(), x, period)) {
      line.values.push_back(x);
      line.counts.push_back(0);
    }
    line.counts.back() += angles.counts[from];
  }
  return line;
}

}  // namespace pdr
