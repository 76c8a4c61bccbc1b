#include "core/joint/rows.hpp"

#include <bit>

#include "core/fit/column.hpp"

namespace pdr {

PointRows::PointRows(Vector<double> xs, Vector<double> ys, const Options& options)
    : places_(xs.size()) {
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
  if (size > 0) {
    const std::span<Index> places(places_.data(), size);
    Points points = points_of({xs.data(), size}, {ys.data(), size}, {}, places);
    release(xs);
    release(ys);
    fit_ = std::make_unique<JointFit>(std::move(points), options, places);
  }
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

double PointRows::density(std::size_t row) {
  if (places_[row] == kInvalid) return 0;
  fetch_ahead(fit_->scores(), places_, row);
  return fit_->density_of(places_[row]);
}

double PointRows::rank(std::size_t row) {
  if (places_[row] == kInvalid) return 0;
  const Doubles ranks = fit_->ranking().ranks();
  fetch_ahead(ranks, places_, row);
  return ranks[places_[row]];
}

Conditional::Rank PointRows::rank_given(std::size_t row) {
  if (places_[row] == kInvalid) return {0, 0};
  if (ranks_given_.empty()) ranks_given_ = Conditional(*fit_).ranks();
  fetch_ahead(ranks_given_, places_, row);
  return ranks_given_[places_[row]];
}

std::optional<bool> PointRows::flag_given(std::size_t row, double level) {
  if (places_[row] == kInvalid) return true;
  if (flags_given_.each.empty() && ranks_given_.empty()) {
    flags_given_ = Conditional(*fit_).flags(level);
    flags_given_level_ = level;
  }
  if (level != flags_given_level_) return rank_given(row).flag(level);
  fetch_ahead(flags_given_.each, places_, row);
  const Conditional::Flag flag = flags_given_.each[places_[row]];
  if (flag == Conditional::Flag::too_few_rows) return std::nullopt;
  return flag == Conditional::Flag::yes;
}

std::optional<bool> PointRows::flag_at_new_level(std::size_t row, double level) {
  check_level(level);
  if (places_[row] == kInvalid) return true;
  if (!can_judge(valid_rows(), level)) return std::nullopt;
  if (!flags_.empty()) return rank(row) <= level;
  const double threshold = fit_->ranking().flag_threshold(level);
  const Doubles scores = fit_->scores();
  Vector<std::uint64_t> flags(scores.size() / 64 + 1, 0);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    flags[i / 64] |= std::uint64_t{scores[i] < threshold} << i % 64;
    poll_at(i);
  }
  flags_ = std::move(flags);
  flags_level_ = level;
  return flag(row, level);
}

}  // namespace pdr
