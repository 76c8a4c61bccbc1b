// pdr_density, pdr_rank and pdr_flag of a point, as window functions.
#include "pg/joint/windows.hpp"

#include "core/joint/rows.hpp"
#include "pg/runtime/notices.hpp"

namespace pdr::pg {

using PointWindow = PairWindow<PointRows, 1>;

PDR_FUNCTION(pdr_point_density_window) {
  return PointWindow(fcinfo).answer(
      [](PointRows& rows, std::size_t row) { return Float8GetDatum(rows.density(row)); });
}

PDR_FUNCTION(pdr_point_rank_window) {
  return PointWindow(fcinfo).answer(
      [](PointRows& rows, std::size_t row) { return Float8GetDatum(rows.rank(row)); });
}

PDR_FUNCTION(pdr_point_flag_window) {
  return PointWindow(fcinfo).answer_at_level([=](PointRows& rows, std::size_t row, double level) {
    return flag_result(fcinfo, rows.flag(row, level), rows.valid_rows(), level);
  });
}

}  // namespace pdr::pg
