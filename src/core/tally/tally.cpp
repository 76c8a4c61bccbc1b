#include "core/tally/tally.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "core/base/error.hpp"
#include "core/tally/search.hpp"
#include "core/tally/sort.hpp"

namespace pdr {
namespace {

void check_distinct(std::size_t distinct) {
  if (distinct <= kMostDistinct) return;
  throw Error(Fault::too_large,
              "a group has more than " + std::to_string(kMostDistinct) + " distinct values",
              "Round the values to the precision that they were measured with.");
}

// Heavy ties leave most of the memory unused.
void cut_to(Vector<double>& vector, std::size_t size) {
  vector.resize(size);
  if (size < vector.capacity() / 2 && vector.capacity() > 256) {
    vector = Vector<double>(vector.begin(), vector.end());
  }
}

// A place in the merging of a stretch of `a` with a stretch of `b`.
struct Merge {
  std::size_t i;
  std::size_t a_end;
  std::size_t j;
  std::size_t b_end;
  std::size_t out;

  [[nodiscard]] bool has_both() const { return i < a_end && j < b_end; }

  [[gnu::always_inline]] void step(const Sample& a, const Sample& b, Tally& tally) {
    static constexpr std::array<double, 2> kTaken = {0, 1};
    const double x = a.values[i];
    const double y = b.values[j];
    const auto take_a = static_cast<std::size_t>(x <= y);
    const auto take_b = static_cast<std::size_t>(y <= x);
    const double count = a.counts[i] * kTaken[take_a] + b.counts[j] * kTaken[take_b];
    tally.values[out] = std::min(x, y);
    tally.counts[out++] = count;
    i += take_a;
    j += take_b;
  }

  [[gnu::always_inline]] void finish(const Sample& a, const Sample& b, Tally& tally) {
    for (; has_both(); poll_at(out)) step(a, b, tally);
    const Sample& rest = i < a_end ? a : b;
    for (std::size_t k = i < a_end ? i : j, end = i < a_end ? a_end : b_end; k < end; ++k) {
      tally.values[out] = rest.values[k];
      tally.counts[out] = rest.counts[k];
      poll_at(++out);
    }
  }
};

}  // namespace

void check_rows(double rows) {
  if (rows <= kMostRows) return;
  throw Error(
      Fault::too_large,
      "a group has " + to_text(rows) + " rows, more than the limit of " + to_text(kMostRows),
      "Split the group, or divide its counts by a common factor.");
}

Sample Sample::within(double low, double high) const {
  if (empty() || (values.front() >= low && values.back() <= high)) return *this;
  const auto first = std::ranges::lower_bound(values, low) - values.begin();
  const auto end = std::max(first, std::ranges::upper_bound(values, high) - values.begin());
  const double outside = std::accumulate(counts.begin(), counts.begin() + first, 0.0) +
                         std::accumulate(counts.begin() + end, counts.end(), 0.0);
  return {values.subspan(first, end - first), counts.subspan(first, end - first), rows - outside,
          invalid + outside};
}

Tally tally_of(Vector<double> values) {
  Tally tally;
  if (values.empty()) return tally;
  tally.rows = static_cast<double>(values.size());
  sort_values(values);

  // Up to the first repeat there is nothing to move.
  tally.counts.resize(values.size());
  std::size_t last = 0;
  for (; last + 1 < values.size() && values[last] != values[last + 1]; ++last) {
    tally.counts[last] = 1;
    poll_at(last);
  }
  std::int64_t run = 0;
  double previous = values[last];
  for (std::size_t i = last; i < values.size(); ++i) {
    const double value = values[i];
    const auto fresh = static_cast<std::int64_t>(value != previous);
    last += fresh;
    run = (run & (fresh - 1)) + 1;
    values[last] = previous = value;
    tally.counts[last] = static_cast<double>(run);
    poll_at(i);
  }
  check_distinct(last + 1);
  cut_to(values, last + 1);
  cut_to(tally.counts, last + 1);
  tally.values = std::move(values);
  return tally;
}

Tally tally_of(Doubles values, Doubles counts) {
  check_distinct(values.size());
  Tally tally;
  tally.values.reserve(values.size());
  tally.counts.reserve(values.size());
  std::size_t step = 0;
  for (const Index i : ascending_order(values)) {
    if (tally.values.empty() || tally.values.back() != values[i]) {
      tally.values.push_back(values[i]);
      tally.counts.push_back(0);
    }
    tally.counts.back() += counts[i];
    tally.rows += counts[i];
    poll_at(step++);
  }
  check_rows(tally.rows);
  return tally;
}

Tally copy_of(const Sample& sample) { return merged(sample, {}); }

Tally merged(const Sample& a, const Sample& b) {
  Tally tally{Vector<double>(a.size() + b.size()), Vector<double>(a.size() + b.size()),
              a.rows + b.rows, a.invalid + b.invalid};
  check_rows(tally.rows);

  // Each step waits for the one before, so the lower and upper halves advance side by side.
  const Sample& larger = a.size() > b.size() ? a : b;
  const double middle = larger.empty() ? 0 : larger.values[larger.size() / 2];
  const std::size_t i = count_below(a.values, middle);
  const std::size_t j = count_below(b.values, middle);
  Merge lower{0, i, 0, j, 0};
  Merge upper{i, a.size(), j, b.size(), i + j};
  while (lower.has_both() && upper.has_both()) {
    lower.step(a, b, tally);
    upper.step(a, b, tally);
    poll_at(lower.out);
  }
  lower.finish(a, b, tally);
  upper.finish(a, b, tally);

  // Equal values in the lower half leave a gap.
  const std::size_t gap = i + j - lower.out;
  const std::size_t size = upper.out - gap;
  for (std::size_t k = lower.out; gap > 0 && k < size; poll_at(++k)) {
    tally.values[k] = tally.values[k + gap];
    tally.counts[k] = tally.counts[k + gap];
  }
  check_distinct(size);
  cut_to(tally.values, size);
  cut_to(tally.counts, size);
  return tally;
}

}  // namespace pdr
