#pragma once

#include <algorithm>
#include <cmath>

#include "core/audit/table.hpp"
#include "core/fit/ranking.hpp"
#include "core/tally/search.hpp"

namespace pdr {

// Dates and timestamps come to a report in seconds from 1970, and to an audit from this moment.
constexpr double kStartOf2000 = 946684800;

// What makes a value worth a look.
struct Rules {
  Options options;
  double level = kDefaultLevel;
  Vector<double> placeholders;  // sorted, without NaN
  bool has_given = false;
  ColumnType type = ColumnType::number;  // a date counts as a timestamp

  void add_placeholders(Doubles values) {
    for (std::size_t i = 0; i < values.size(); poll_at(++i)) {
      if (!std::isnan(values[i])) placeholders.push_back(values[i]);
    }
    sort_values(placeholders);
    placeholders.erase(std::unique(placeholders.begin(), placeholders.end()), placeholders.end());
  }

  [[nodiscard]] bool is_placeholder(double x) const {
    const std::size_t i = count_below(placeholders, x);
    return i < placeholders.size() && placeholders[i] == x;
  }
};

}  // namespace pdr
