#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "core/density/estimator.hpp"
#include "core/density/options.hpp"
#include "core/fit/ranking.hpp"
#include "core/tally/search_tree.hpp"
#include "core/tally/tally.hpp"
#include "core/tally/value_filter.hpp"

namespace pdr {

class Periodic;

// Throws if an option has no meaning for one column.
void check_one_column(const Options& options);

// The one path behind windows, aggregates and models:
// tally -> valid values -> bandwidth -> scores -> ranks.
class Fit {
 public:
  // The sample must outlive the fit.
  Fit(const Sample& sample, const Options& options);

  // The valid values, in the data's units.
  [[nodiscard]] const Sample& sample() const { return sample_; }
  [[nodiscard]] const SearchTree& search() const { return search_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool empty() const { return sample_.empty(); }

  [[nodiscard]] bool is_valid(double x) const { return x >= lowest_ && x <= highest_; }

  // The place of x in the sample, if x or a value whole periods away is there.
  [[nodiscard]] std::optional<std::size_t> index_of(double x) const;

  // Where a valid value lies on the axis of the estimate, and the way back.
  [[nodiscard]] double position_of(double x) const;
  [[nodiscard]] double value_at(double position) const;
  [[nodiscard]] Doubles positions() const { return logs_.empty() ? sample_.values : logs_; }

  // The density and rank of any value, fitted or new. An invalid value gets 0, and a valid one
  // needs a fit that is not empty.
  double density(double x);
  double rank(double x);

  // The parts of a fit that is not empty.
  [[nodiscard]] double bandwidth() const { return bandwidth_; }
  Estimator& estimator() { return *estimator_; }
  Ranking& ranking() { return ranking_; }

 private:
  std::optional<std::size_t> find(double x);

  Options options_;
  double lowest_;
  double highest_;
  Sample sample_;
  SearchTree search_;
  std::size_t not_found_ = 0;
  std::optional<ValueFilter> filter_;
  Vector<double> logs_;
  double bandwidth_ = 0;
  std::unique_ptr<Estimator> estimator_;
  const Periodic* periodic_ = nullptr;  // the estimator, where values wrap round
  Ranking ranking_;
};

}  // namespace pdr
