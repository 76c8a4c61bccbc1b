#include "core/fit/column.hpp"

#include <utility>

#include "core/tally/accumulator.hpp"

namespace pdr {
namespace {

constexpr std::size_t kMostLevels = 4;  // each takes a pass over the scores

}  // namespace

Column::Column(Vector<double> rows, const Options& options)
    : rows_(std::move(rows)), tally_(tally_of_rows(rows_)), fit_(tally_.sample(), options) {}

Index Column::place_of(std::size_t row) {
  if (!rows_.empty()) {
    Vector<Index> places(rows_.size());
    fit_.search().count_below(rows_, places);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (!fit_.is_valid(rows_[i])) places[i] = is_null(i) ? kNull : kInvalid;
      poll_at(i);
    }
    places_ = std::move(places);
    release(rows_);
  }
  return places_[row];
}

double Column::density(std::size_t row) {
  const Index place = place_of(row);
  if (place == kInvalid) return 0;
  fetch_ahead(fit_.estimator().scores(), places_, row);
  return fit_.estimator().density_of(place);
}

double Column::rank(std::size_t row) {
  const Index place = place_of(row);
  if (place == kInvalid) return 0;
  const Doubles ranks = fit_.ranking().ranks();
  fetch_ahead(ranks, places_, row);
  return ranks[place];
}

std::optional<bool> Column::flag_at_new_level(std::size_t row, double level) {
  check_level(level);
  if (!can_judge(valid_rows(), level)) {
    const bool valid = rows_.empty() ? places_[row] != kInvalid : fit_.is_valid(rows_[row]);
    return valid ? std::nullopt : std::optional(true);
  }
  if (rows_.empty() || unflagged_.size() == kMostLevels) return rank(row) <= level;
  unflagged_.push_back({level, unflagged_runs(fit_, level)});
  return flag(row, level);
}

}  // namespace pdr
