// A density estimate is the mean over the rows of each row's influence, which for a fixed bandwidth
// is the row's kernel. So the estimate's variance is the variance of the influences over n, and the
// same holds for the difference of two estimates (the nonparametric delta method). The variance is
// taken from the rows as they lie. The textbook f R / (n h) assumes that they are spread evenly
// under the kernel, which whole numbers and heaps are not.
#include "core/fit/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "core/base/math.hpp"
#include "core/density/circle.hpp"
#include "core/density/knn.hpp"
#include "core/density/uniform.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

constexpr double kBinsPerBandwidth = 10;
constexpr double kReach = 26;  // in bandwidths; further out, a kernel's square underflows
constexpr double kPilotReach = 6;

bool has_variable_kernels(const Options& options) {
  return options.adaptive != Adaptive::none && !options.is_knn();
}

// Whether a density is a count of rows, and needs no bins.
bool is_a_count(const Fit& fit) {
  return fit.bandwidth() == 0 || fit.options().kernel == Kernel::uniform;
}

double bandwidth_at(Fit& fit, double position) {
  if (const auto period = fit.options().period) {
    return std::min(fit.bandwidth(), Circle{*period, 0}.widest_bandwidth());
  }
  return fit.estimator().bandwidth_at(position).value_or(fit.bandwidth());
}

double gaussian(double u) { return std::abs(u) < kReach ? math::exp(-u * u / 2) : 0; }

// The first bin within `reach` of a position, and the one after the last.
std::pair<std::size_t, std::size_t> bins_near(const BinnedRows& bins, double position,
                                              double reach) {
  return {count_below(bins.positions, position - reach),
          count_below(bins.positions, std::nextafter(position + reach, HUGE_VAL))};
}

// The Gaussian kernel between two angles, summed over the turns of a circle.
double wrapped_gaussian(double a, double b, double h, double period) {
  const double apart = std::remainder(a, period) - std::remainder(b, period);
  const double nearest = std::remainder(apart, period) / h;
  const double turn = period / h;
  double sum = gaussian(nearest);
  for (int turns = 1; turns == 1 || (turns - 1) * turn < kReach; ++turns) {
    sum += gaussian(turns * turn - nearest) + gaussian(turns * turn + nearest);
  }
  return sum;
}

// The rows that the densities at a and at b both count, or with a Gaussian kernel those at a = b.
double rows_at_both(Fit& fit, double a, double b) {
  if (!fit.is_valid(a) || !fit.is_valid(b)) return 0;
  if (const auto* uniform = dynamic_cast<const Uniform*>(&fit.estimator())) {
    return uniform->rows_in_both(fit.position_of(a), fit.position_of(b));
  }
  const auto i = fit.index_of(a);
  return i && a == b ? fit.sample().counts[*i] : 0;
}

// The influence of one row of each bin on the density at x, times `unit`, so that no square depends
// on the size of the data's own unit. The bins outside [first, end) have none.
class Influence {
 public:
  Influence(Fit& fit, const BinnedRows& bins, double x, double unit) : bins_(bins), unit_(unit) {
    if (!fit.is_valid(x)) return;
    position_ = fit.position_of(x);
    const auto period = fit.options().period;
    const bool is_variable = has_variable_kernels(fit.options());
    const double h = bandwidth_at(fit, position_);
    end_ = bins.positions.size();
    if (!period && !is_variable) std::tie(first_, end_) = bins_near(bins, position_, kReach * h);
    values_.assign(end_ - first_, 0.0);
    for (std::size_t i = first_; i < end_; poll_at(i++)) {
      if (is_variable) {
        add_variable_kernel(i, fit.bandwidth());
      } else if (period) {
        values_[i] = peak(h) * wrapped_gaussian(position_, bins.positions[i], h, *period);
      } else {
        values_[i - first_] = kernel(i, h);
      }
    }
    if (const auto* knn = dynamic_cast<const Knn*>(&fit.estimator())) {
      add_neighbours(*knn, h, rows_at_both(fit, x, x), fit.sample().rows);
    }
  }

  // The variance of this density less another, times the square of the unit.
  [[nodiscard]] double variance_less(const Influence& other, double rows) const {
    const auto mean_of = [&](auto term) {
      double sum = 0;
      double unreached = rows;
      const auto add = [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; poll_at(i++)) {
          sum += bins_.counts[i] * term(of(i) - other.of(i));
          unreached -= bins_.counts[i];
        }
      };
      add(first_, end_);
      add(other.first_, std::min(other.end_, first_));
      add(std::max(other.first_, end_), other.end_);
      return (sum + unreached * term(0.0)) / rows;
    };
    const double mean = mean_of([](double d) { return d; });
    return mean_of([=](double d) { return (d - mean) * (d - mean); }) / rows + pole_variance_ +
           other.pole_variance_;
  }

 private:
  [[nodiscard]] double of(std::size_t i) const {
    return i >= first_ && i < end_ ? values_[i - first_] : 0;
  }
  [[nodiscard]] double peak(double h) const { return kKernelPeak * (unit_ / h); }
  [[nodiscard]] double kernel(std::size_t i, double h) const {
    const double shape = gaussian((position_ - bins_.positions[i]) / h);
    return shape > 0 ? peak(h) * shape : 0;
  }

  // A bin's kernel is as narrow as the root of its pilot sum, so each row that adds to that sum has
  // a share in the kernel's height.
  void add_variable_kernel(std::size_t j, double pilot) {
    const double height = kernel(j, bins_.bandwidths[j]);
    if (height == 0) return;
    values_[j] += height;

    poll();
    const auto [first, end] = bins_near(bins_, bins_.positions[j], kPilotReach * pilot);
    Vector<double> terms(end - first);
    double pilot_sum = 0;
    for (std::size_t i = first; i < end; poll_at(i++)) {
      terms[i - first] = gaussian((bins_.positions[i] - bins_.positions[j]) / pilot);
      pilot_sum += bins_.counts[i] * terms[i - first];
    }
    const double u = (position_ - bins_.positions[j]) / bins_.bandwidths[j];
    const double slope = bins_.counts[j] * height * (1 - u * u) / (2 * pilot_sum);
    for (std::size_t i = first; i < end; ++i) values_[i] += slope * terms[i - first];
  }

  // One more row within the bandwidth h narrows it as one neighbour fewer would. The effect is
  // taken across the counts that chance could give, since among heaps h moves in steps.
  void add_neighbours(const Knn& knn, double h, double rows_here, double rows) {
    const double sway = std::ceil(1.5 * std::sqrt(knn.k()));
    const double narrow = std::max(knn.bandwidth_with(knn.k() - sway, position_), h / 4);
    const double wide = knn.bandwidth_with(std::max(knn.k(), rows_here) + sway, position_);
    double change = 0;
    double noise = 0;
    const auto [first, end] = bins_near(bins_, position_, kReach * wide);
    for (std::size_t i = first; i < end; poll_at(i++)) {
      const double step = kernel(i, narrow) - kernel(i, wide);
      change += bins_.counts[i] * step;
      noise += bins_.counts[i] * step * step;
    }
    if (rows_here >= knn.k()) {
      // Here h is the gap to the nearest other value, which a single row may set.
      pole_variance_ = (change / rows) * (change / rows);
    } else if (change * change > 4 * noise) {  // a smaller change is the rows' own noise
      const double slope = change / (2 * sway);
      for (std::size_t i = first_; i < end_; poll_at(i++)) {
        const double within = (wide - std::abs(position_ - bins_.positions[i])) / (wide - narrow);
        values_[i - first_] += slope * std::clamp(within, 0.0, 1.0);
      }
    }
  }

  const BinnedRows& bins_;
  double unit_;
  double position_ = 0;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  Vector<double> values_;
  double pole_variance_ = 0;
};

double two_sided(double z) { return math::erfc(std::abs(z) / std::numbers::sqrt2); }

// If two counts have the same expectation, a row that is in just one is as likely in either.
double test_of_counts(Fit& fit, double a, double b) {
  const double at_a = rows_at_both(fit, a, a);
  const double at_b = rows_at_both(fit, b, b);
  if (at_a == at_b) return 1;
  return two_sided((at_a - at_b) / std::sqrt(at_a + at_b - 2 * rows_at_both(fit, a, b)));
}

}  // namespace

BinnedRows::BinnedRows(Fit& fit) {
  if (is_a_count(fit)) return;
  const Doubles x = fit.positions();
  const Doubles w = fit.sample().counts;
  const bool is_variable = has_variable_kernels(fit.options());
  for (std::size_t first = 0, end = 0; first < x.size(); first = end) {
    poll();
    const double h = bandwidth_at(fit, x[first]);
    const double width = (is_variable ? std::min(h, fit.bandwidth()) : h) / kBinsPerBandwidth;
    double rows = 0;
    double offset = 0;
    for (; end < x.size() && x[end] - x[first] <= width; poll_at(end++)) {
      rows += w[end];
      offset += (x[end] - x[first] - offset) * (w[end] / rows);
    }
    positions.push_back(std::min(x[first] + offset, x[end - 1]));
    counts.push_back(rows);
    if (is_variable) bandwidths.push_back(bandwidth_at(fit, positions.back()));
  }
}

double density_stderr(Fit& fit, const BinnedRows& bins, double x) {
  const double density = fit.density(x);
  const double rows = fit.sample().rows;
  if (density == 0 || std::isinf(density)) return density;
  if (is_a_count(fit)) return density * std::sqrt(1 / rows_at_both(fit, x, x) - 1 / rows);
  const double unit = bandwidth_at(fit, fit.position_of(x));
  const Influence none(fit, bins, NAN, unit);
  return std::sqrt(Influence(fit, bins, x, unit).variance_less(none, rows)) / unit;
}

double density_test(Fit& fit, const BinnedRows& bins, double a, double b) {
  if (is_a_count(fit)) return test_of_counts(fit, a, b);
  const double at_a = fit.density(a);
  const double at_b = fit.density(b);
  if (a == b || (at_a == 0 && at_b == 0)) return 1;
  if (std::min(at_a, at_b) / std::max(at_a, at_b) > 1 - 1e-10) return 1;  // the rest is rounding

  const double unit = bandwidth_at(fit, fit.position_of(at_a > at_b ? a : b));
  const double difference = (at_a - at_b) * unit;
  if (std::abs(difference) < 1e-140) return 1;  // every row is beyond the kernels' reach
  const double rows = fit.sample().rows;
  const double variance = Influence(fit, bins, a, unit).variance_less({fit, bins, b, unit}, rows);
  // The hypothesis puts the mean difference at 0, so the variance is taken about 0.
  return two_sided(difference / std::sqrt(variance + difference * difference / rows));
}

}  // namespace pdr
