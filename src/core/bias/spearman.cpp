#include "core/bias/spearman.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "core/base/error.hpp"
#include "core/tally/sort.hpp"

namespace pdr {
namespace {

// A worker's pairs must fit in one value.
constexpr std::size_t kMostPairs = 60'000'000;

// Twice each row's distance from the middle rank, which is a whole number even among ties.
Vector<std::int32_t> centred_ranks(Doubles values) {
  const Vector<Index> order = ascending_order(values);
  Vector<std::int32_t> ranks(values.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && values[order[end]] == values[order[first]]) poll_at(end++);
    for (std::size_t i = first; i < end; poll_at(i++)) {
      ranks[order[i]] = static_cast<std::int32_t>(first + end - order.size());
    }
  }
  return ranks;
}

// Summed exactly, so that the order of the rows cannot show.
double dot(const Vector<std::int32_t>& a, const Vector<std::int32_t>& b) {
  __int128 sum = 0;
  for (std::size_t i = 0; i < a.size(); poll_at(i++)) sum += std::int64_t{a[i]} * b[i];
  return static_cast<double>(sum);
}

}  // namespace

void Spearman::add(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) return;
  if (xs_.size() == kMostPairs) {
    throw Error(Fault::too_large,
                "a rank correlation has more than " + std::to_string(kMostPairs) + " rows",
                "Take it over a random part of the rows.");
  }
  xs_.push_back(x + 0.0);
  ys_.push_back(y + 0.0);
}

std::optional<double> Spearman::correlation() const {
  const Vector<std::int32_t> x = centred_ranks(xs_);
  const Vector<std::int32_t> y = centred_ranks(ys_);
  const double scale = std::sqrt(dot(x, x) * dot(y, y));
  if (scale == 0) return std::nullopt;
  return std::clamp(dot(x, y) / scale, -1.0, 1.0);
}

void Spearman::write(ByteWriter& writer) const {
  writer.put_array(xs_);
  writer.put_array(ys_);
}

void Spearman::merge(ByteReader& reader) {
  const auto xs = reader.array<double>();
  const auto ys = reader.array<double>();
  for (std::size_t i = 0; i < xs.size(); poll_at(i++)) add(xs[i], ys[i]);
}

}  // namespace pdr
