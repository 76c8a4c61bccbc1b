#include "core/fit/fit.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/math.hpp"
#include "core/density/bandwidth.hpp"
#include "core/density/periodic.hpp"

namespace pdr {

void check_one_column(const Options& options) {
  const auto refuse = [](const char* name, std::optional<double> for_y) {
    if (!for_y) return;
    throw Error(Fault::bad_argument,
                name + ("_y=" + to_text(*for_y)) + " has no meaning for one column",
                std::string("Use ") + name + ", or give two columns as point(x, y).");
  };
  refuse("bandwidth", options.bandwidth_y);
  refuse("period", options.period_y);
}

Fit::Fit(const Sample& sample, const Options& options)
    : options_(options),
      lowest_(options.lowest_valid()),
      highest_(options.highest_valid()),
      sample_(sample.within(lowest_, highest_)),
      search_(sample_.values) {
  check_one_column(options);
  if (empty()) return;
  if (options.scale == Scale::log) {
    logs_.resize(sample_.size());
    math::log(sample_.values, logs_);
  }
  const Sample on_axis{positions(), sample_.counts, sample_.rows};
  if (options.period) {
    auto periodic = std::make_unique<Periodic>(on_axis, options);
    bandwidth_ = periodic->bandwidth();
    periodic_ = periodic.get();
    estimator_ = std::move(periodic);
  } else {
    bandwidth_ = choose_bandwidth(on_axis, options);
    estimator_ = make_estimator(on_axis, bandwidth_, options);
  }
  ranking_ = Ranking(estimator_->scores(), sample_.counts, sample_.rows);
}

double Fit::position_of(double x) const { return options_.scale == Scale::log ? math::log(x) : x; }

double Fit::value_at(double position) const {
  return options_.scale == Scale::log ? math::exp(position) : position;
}

std::optional<std::size_t> Fit::index_of(double x) const {
  const std::size_t i = search_.count_below(x);
  if (i < sample_.size() && sample_.values[i] == x) return i;
  return periodic_ != nullptr ? periodic_->index_of(x) : std::nullopt;
}

// As index_of(), but once many values have proved new, a filter spares most of them the search.
std::optional<std::size_t> Fit::find(double x) {
  constexpr std::size_t kFewestToFilter = 4096;
  if (filter_ && !filter_->may_hold(x)) return std::nullopt;
  const std::optional<std::size_t> i = index_of(x);
  if (!i && !filter_ && periodic_ == nullptr && sample_.size() >= kFewestToFilter &&
      ++not_found_ > sample_.size() / 32) {
    filter_.emplace(sample_.values);
  }
  return i;
}

double Fit::density(double x) {
  if (!is_valid(x)) return 0;
  if (const auto i = find(x)) return estimator_->density_of(*i);
  return estimator_->density_at(position_of(x));
}

double Fit::rank(double x) {
  if (!is_valid(x)) return 0;
  if (const auto i = find(x)) return ranking_.ranks()[*i];
  const auto [low, high] = estimator_->bracket_at(position_of(x));
  const double rank = ranking_.rank_of_new(low);
  if (low == high || rank == ranking_.rank_of_new(high)) return rank;
  return ranking_.rank_of_new(estimator_->score_at(position_of(x)));
}

}  // namespace pdr
