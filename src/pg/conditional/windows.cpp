// pdr_rank_given and pdr_flag_given as window functions.
#include "pg/joint/windows.hpp"

#include "core/conditional/rows.hpp"
#include "pg/runtime/notices.hpp"

namespace pdr::pg {

using GivenWindow = PairWindow<ConditionalRows, 2>;

PDR_FUNCTION(pdr_rank_given_window) {
  return GivenWindow(fcinfo).answer(
      [](ConditionalRows& rows, std::size_t row) { return Float8GetDatum(rows.rank(row).rank); });
}

PDR_FUNCTION(pdr_flag_given_window) {
  return GivenWindow(fcinfo).answer_at_level(
      [=](ConditionalRows& rows, std::size_t row, double level) {
        const Conditional::Rank rank = rows.rank(row);
        return flag_result(fcinfo, rank.flag(level), rank.rows, level);
      });
}

}  // namespace pdr::pg
