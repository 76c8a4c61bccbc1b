#include "core/bias/scores.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "core/base/error.hpp"
#include "core/tally/sort.hpp"

namespace pdr {
namespace {

constexpr std::size_t kMostRowsKept = 60'000'000;

template <class Change>
void change_each(Vector<double>& values, Change change) {
  for (std::size_t i = 0; i < values.size(); poll_at(i++)) change(values[i]);
}

Vector<double> centred_ranks(Doubles values) {
  const Vector<Index> order = ascending_order(values);
  const auto rows = static_cast<double>(values.size());
  Vector<double> ranks(values.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && values[order[end]] == values[order[first]]) poll_at(end++);
    const double rank = (static_cast<double>(first + end) - rows) / rows;
    for (std::size_t i = first; i < end; poll_at(i++)) ranks[order[i]] = rank;
  }
  return ranks;
}

// Multiplies both sides by the power of two that brings the largest value just below 1.
void normalize(Sides& column) {
  double largest = 0;
  for (auto& side : column)
    change_each(side, [&](double x) { largest = std::max(largest, std::abs(x)); });
  int exponent = 0;
  std::frexp(largest, &exponent);
  for (auto& side : column) change_each(side, [=](double& x) { x = std::ldexp(x, -exponent); });
}

// The least value comes off before the mean does, so that a large offset costs no digits.
Sides centred_values(Sides column) {
  normalize(column);
  for (auto& side : column) {
    double least = 1;
    change_each(side, [&](double x) { least = std::min(least, x); });
    change_each(side, [=](double& x) { x -= least; });
  }
  normalize(column);
  for (auto& side : column) {
    ExactSum sum;
    change_each(side, [&](double x) { sum.add(x); });
    const double total = sum.value();
    change_each(side, [&](double& x) { x -= total / static_cast<double>(side.size()); });
  }
  return column;
}

}  // namespace

Sides centred(const Sides& column, Scores scores) {
  if (scores == Scores::values) return centred_values(column);
  return {centred_ranks(column[0]), centred_ranks(column[1])};
}

void ExactSum::add(double term) {
  const auto sum = std::bit_cast<__int128>(words_) + static_cast<__int128>(term * 0x1p95);
  words_ = std::bit_cast<decltype(words_)>(sum);
}

double ExactSum::value() const {
  return static_cast<double>(std::bit_cast<__int128>(words_)) * 0x1p-95;
}

void check_room_for_another(const Sides& column) {
  if (column[0].size() + column[1].size() < kMostRowsKept) return;
  throw Error(Fault::too_large,
              "a correlation has more than " + std::to_string(kMostRowsKept) + " rows",
              "Take it over a random part of the rows.");
}

}  // namespace pdr
