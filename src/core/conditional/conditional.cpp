#include "core/conditional/conditional.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/decimal.hpp"
#include "core/base/math.hpp"

namespace pdr {
namespace {

constexpr double kFewestInSlice = 100;
constexpr double kLeastHeapShare = 0.05;
// Beyond so many spreads, a value is ranked even where its `given` is far from all others.
constexpr double kGross = 1000;

// An even sample of the rows, as places among the pairs. It grows denser towards both ends of
// `given`, where rows are sparse and a trend needs them all. Rows with one `given` are in the
// order of x, so among them it keeps one stride.
Vector<Index> sample_of(const Points& pairs) {
  constexpr double kWholeEnds = 512;
  constexpr double kFewestToThin = 8192;
  const double rows = pairs.rows;
  const double widest =
      rows <= kFewestToThin ? 1 : rows / std::max(kFewestToThin, 4 * math::pow(rows, 2.0 / 3));
  Vector<Index> sample;
  double passed = 0;
  double owed = 0.5;
  for (std::size_t first = 0, end = 0; first < pairs.size(); first = end) {
    double tied = 0;
    for (; end < pairs.size() && pairs.xs[end] == pairs.xs[first]; poll_at(++end)) {
      tied += pairs.counts[end];
    }
    const double from_end = std::min(passed, rows - passed - tied) + tied / 2;
    const double share = std::clamp(kWholeEnds / from_end, 1 / widest, 1.0);
    for (std::size_t i = first; i < end; poll_at(++i)) {
      for (owed += share * pairs.counts[i]; owed >= 1; --owed)
        sample.push_back(static_cast<Index>(i));
    }
    passed += tied;
  }
  return sample;
}

// A value that many rows share and no other comes near, as 0 is in a zero-inflated column. It
// does not follow the trend of the rest.
std::optional<double> heap_in(Doubles values, std::span<const Index> sample) {
  Vector<double> some;
  for (const Index i : sample) some.push_back(values[i]);
  const Tally tally = tally_of(std::move(some));
  const std::size_t commonest = std::ranges::max_element(tally.counts) - tally.counts.begin();
  const double most = tally.counts[commonest];
  const auto rivals = std::ranges::count_if(tally.counts, [=](double n) { return 4 * n > most; });
  if (rivals > 1 || most < kLeastHeapShare / 4 * tally.rows || tally.values.size() < 20) return {};
  return tally.values[commonest];
}

}  // namespace

Conditional::Line::Line(Doubles values, Doubles counts, std::optional<double> period, bool is_log)
    : is_log(is_log) {
  if (!period) return;
  const Vector<double> ones(counts.empty() ? values.size() : 0, 1.0);
  const Tally tally = tally_of(values, counts.empty() ? ones : counts);
  circle = Circle::of(*period, tally.values.front());
  const Tally line = unrolled(circle->angles_of(tally.sample()).sample(), *period);
  middle = std::midpoint(line.values.front(), line.values.back());
}

double Conditional::Line::position_of(double value) const {
  if (circle) return std::remainder(saturated(circle->wrap(value) - middle), circle->period) + 0.0;
  return is_log ? math::log(value) : value + 0.0;
}

double Conditional::Line::value_at(double position) const {
  if (circle) return circle->wrap(saturated(position + middle));
  return saturated(is_log ? math::exp(position) : position);
}

Conditional::Conditional(Doubles xs, Doubles givens, Doubles counts, const Options& options,
                         std::span<Index> places)
    : options_(options),
      valid_(options),
      x_line_(xs, counts, options.period, options.scale == Scale::log),
      given_line_(givens, counts, options.second_period(), false),
      observed_(std::ranges::minmax(xs)),
      decimals_(decimal_places(xs)) {
  const auto on = [](const Line& line, Doubles values, Vector<double>& moved) -> Doubles {
    if (!line.is_log && !line.circle) return values;
    for (const double value : values) {
      moved.push_back(line.position_of(value));
      poll_at(moved.size());
    }
    return moved;
  };
  Vector<double> moved_xs;
  Vector<double> moved_givens;
  pairs_ =
      points_of(on(given_line_, givens, moved_givens), on(x_line_, xs, moved_xs), counts, places);
  const Vector<Index> sample = sample_of(pairs_);
  heap_ = heap_in(positions(), sample);
  // About n^(1/5) slices, which is as many as a kernel on `given` would tell apart.
  add_slices(0, pairs_.size(), pairs_.rows, std::ilogb(1.21 * math::pow(pairs_.rows, 0.2)));
  trend_.emplace(fit_trend(sample));
  for (std::size_t i = 0; i < slices_.size(); poll_at(++i)) {
    Slice& slice = slices_[i];
    slice.unit = trend_->at(pairs_.xs[std::midpoint(slice.first, slice.end - 1)]).spread;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the rows, or sets one `given` apart
void Conditional::add_slices(std::size_t first, std::size_t end, double rows, int halvings) {
  constexpr double kKernelWidth = 2.5;  // of a box that weighs as much as a Gaussian kernel
  const Doubles given = givens();
  const std::optional<double> h = options_.bandwidth_y;
  const bool is_wide =
      h ? given[end - 1] - given[first] > kKernelWidth * *h * options_.adjust.value_or(1)
        : halvings > 0;
  std::size_t cut = first;
  double lower_rows = 0;
  double heap_rows = 0;
  double passed = 0;
  for (std::size_t i = first; i < end; poll_at(++i)) {
    if (i > first && given[i] != given[i - 1] &&
        std::abs(2 * passed - rows) < std::abs(2 * lower_rows - rows)) {
      cut = i;
      lower_rows = passed;
    }
    passed += pairs_.counts[i];
    if (positions()[i] == heap_) heap_rows += pairs_.counts[i];
  }
  const double fewest = h ? rows_needed(kDefaultLevel) : kFewestInSlice;
  if (is_wide && std::min(lower_rows, rows - lower_rows) >= fewest) {
    add_slices(first, cut, lower_rows, halvings - 1);
    slice_ends_.push_back(parting(given[cut - 1], given[cut]));
    add_slices(cut, end, rows - lower_rows, halvings - 1);
    return;
  }
  const bool has_heap = heap_rows >= std::max(kLeastHeapShare * rows, 5.0);
  slices_.push_back({first, end, rows, has_heap ? heap_rows : 0});
}

Trend Conditional::fit_trend(std::span<const Index> sample) const {
  Vector<double> some_givens;
  Vector<double> some_xs;
  for (const Index i : sample) {
    if (positions()[i] == heap_) continue;
    some_givens.push_back(givens()[i]);
    some_xs.push_back(positions()[i]);
  }
  return {some_givens, some_xs, options_.period};
}

// `residuals` receives those of the slice's pairs, but for the heap's.
std::unique_ptr<Conditional::SliceFit> Conditional::fit_slice(const Slice& slice,
                                                              Vector<double>& residuals) const {
  Vector<double> counts;
  residuals.clear();
  residuals.reserve(slice.end - slice.first);
  counts.reserve(slice.end - slice.first);
  for (std::size_t i = slice.first; i < slice.end; poll_at(++i)) {
    if (is_set_aside(slice, positions()[i])) continue;
    residuals.push_back(trend_->residual(givens()[i], positions()[i], slice.unit));
    counts.push_back(pairs_.counts[i]);
  }
  Options options;
  options.adjust = options_.adjust;
  options.period = options_.period;
  options.bandwidth = options_.bandwidth;
  const bool are_single = static_cast<double>(counts.size()) == slice.rows - slice.heap_rows;
  return std::make_unique<SliceFit>(are_single ? tally_of(residuals) : tally_of(residuals, counts),
                                    options);
}

Conditional::Slice& Conditional::slice_at(double given) {
  Slice& slice = slices_[count_below(slice_ends_, given)];
  Vector<double> residuals;
  if (!slice.fitted) slice.fitted = fit_slice(slice, residuals);
  return slice;
}

// The heap has no residual, and counts as denser than all the rest of its slice.
template <class RankAmongRest>
Conditional::Rank Conditional::rank_in(const Slice& slice, double given,
                                       std::optional<double> residual,
                                       RankAmongRest rank_among_rest) const {
  const double rest = slice.rows - slice.heap_rows;
  if (!residual) return {rank_from(rest, slice.heap_rows, slice.rows), slice.rows};
  if (std::abs(*residual) < kGross * slice.unit && trend_->is_far(given)) return {1, 0};
  const double rank = rest > 0 ? rank_among_rest() * (rest / slice.rows) : 0;
  return {std::max(rank, rank_from(0, 1, slice.rows)), slice.rows};
}

Conditional::Rank Conditional::rank(Point2d p) {
  if (!valid_.contains(p)) return {0, 0};
  const double given = given_line_.position_of(p.y);
  const double position = x_line_.position_of(p.x);
  const Slice& slice = slice_at(given);
  const double residual = trend_->residual(given, position, slice.unit);
  return rank_in(slice, given,
                 is_set_aside(slice, position) ? std::nullopt : std::optional(residual),
                 [&] { return slice.fitted->fit.rank(residual); });
}

std::optional<double> Conditional::deviation(Point2d p) const {
  const double given = given_line_.position_of(p.y);
  const double position = x_line_.position_of(p.x);
  if (position == heap_ && slices_[count_below(slice_ends_, given)].heap_rows > 0) return {};
  if (trend_->is_far(given)) return {};
  return trend_->residual(given, position, 1);
}

double Conditional::value_at(double given, double deviation) const {
  const auto [centre, spread] = trend_->at(given_line_.position_of(given));
  return x_line_.value_at(saturated(centre + deviation * spread));
}

double Conditional::rows_near(double given) const {
  if (!std::isfinite(given)) return 0;
  given = given_line_.position_of(given);
  return trend_->is_far(given) ? 0 : slices_[count_below(slice_ends_, given)].rows;
}

Vector<Conditional::Rank> Conditional::ranks() const {
  Vector<Rank> ranks(pairs_.size());
  Vector<double> residuals;
  Vector<Index> places;
  for (const Slice& slice : slices_) {
    const auto fitted = fit_slice(slice, residuals);
    Fit& fit = fitted->fit;
    places.resize(residuals.size());
    fit.search().count_below(residuals, places);
    const Doubles by_place = fit.ranking().ranks();
    for (std::size_t i = slice.first, k = 0; i < slice.end; poll_at(++i)) {
      const bool is_heap = is_set_aside(slice, positions()[i]);
      ranks[i] = rank_in(slice, givens()[i], is_heap ? std::nullopt : std::optional(residuals[k]),
                         [&] { return by_place[places[k]]; });
      k += is_heap ? 0 : 1;
    }
  }
  return ranks;
}

}  // namespace pdr
