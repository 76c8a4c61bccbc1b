#include "core/joint/rows.hpp"

#include <bit>

#include "core/fit/column.hpp"

namespace pdr {

void RowPlaces::place(Vector<double> xs, Vector<double> ys, const Options& options,
                      const FitValid& fit) {
  places_.resize(xs.size());
  const ValidPoints valid(options);
  Vector<std::pair<Index, Index>> left_out;  // a row, and its mark
  std::size_t size = 0;
  for (Index row = 0; row < places_.size(); ++row) {
    poll_at(row);
    if (valid.contains({xs[row], ys[row]})) {
      xs[size] = xs[row];
      ys[size++] = ys[row];
    } else {
      const bool null =
          std::bit_cast<std::uint64_t>(xs[row]) == std::bit_cast<std::uint64_t>(Column::null());
      left_out.emplace_back(row, null ? kNull : kInvalid);
    }
  }
  xs.resize(size);
  ys.resize(size);
  if (size > 0) fit(std::move(xs), std::move(ys), {places_.data(), size});
  // Spreads the valid rows' places out again, from the end.
  for (std::size_t row = places_.size(); !left_out.empty();) {
    poll_at(--row);
    if (left_out.back().first == row) {
      places_[row] = left_out.back().second;
      left_out.pop_back();
    } else {
      places_[row] = places_[--size];
    }
  }
}

PointRows::PointRows(Vector<double> xs, Vector<double> ys, const Options& options) {
  place(std::move(xs), std::move(ys), options, [&](auto valid_xs, auto valid_ys, auto places) {
    Points points = points_of(valid_xs, valid_ys, {}, places);
    release(valid_xs);
    release(valid_ys);
    fit_ = std::make_unique<JointFit>(std::move(points), options, places);
  });
}

double PointRows::density(std::size_t row) {
  if (is_invalid(row)) return 0;
  fetch_ahead(fit_->scores(), places_, row);
  return fit_->density_of(places_[row]);
}

double PointRows::rank(std::size_t row) {
  return is_invalid(row) ? 0 : answer_of(row, fit_->ranking().ranks());
}

std::optional<bool> PointRows::flag(std::size_t row, double level) {
  check_level(level);
  if (is_invalid(row)) return true;
  if (!can_judge(valid_rows(), level)) return std::nullopt;
  if (!first_level_) {
    threshold_ = fit_->ranking().flag_threshold(level);
    first_level_ = level;
  }
  return level == first_level_ ? answer_of(row, fit_->scores()) < threshold_ : rank(row) <= level;
}

}  // namespace pdr
