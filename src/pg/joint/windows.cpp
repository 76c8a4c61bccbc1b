// The window functions on two columns: of a point, and of x with a `given`.
#include "core/fit/column.hpp"
#include "core/joint/rows.hpp"
#include "pg/joint/stored.hpp"
#include "pg/runtime/notices.hpp"
#include "pg/runtime/partition.hpp"

namespace pdr::pg {
namespace {

// Functions share a result only if it has the same type, and so the same number of arguments.
template <int kArguments>
struct Rows : PointRows {
  using PointRows::PointRows;
};

template <int kArguments>
PointRows& rows_of(Partition& partition) {
  return partition.shared<Rows<kArguments>>(kArguments, [&] {
    Vector<double> xs(partition.size());
    Vector<double> ys(xs.size());
    const CallSite& site = partition.site();
    const Options options =
        partition.read(kArguments, [&](std::size_t row, const NullableDatum* given) {
          Point2d point{Column::null(), 0};
          if (!given[0].isnull && !given[kArguments - 1].isnull) {
            point = kArguments == 1 ? point_in(given[0].value)
                                    : Point2d{coordinate_in(site, 0, given[0].value),
                                              coordinate_in(site, 1, given[1].value)};
            point.x = Column::entry(point.x);
          }
          xs[row] = point.x;
          ys[row] = point.y;
        });
    return Rows<kArguments>(std::move(xs), std::move(ys), options);
  });
}

// Returns ask(rows, the current row), or NULL for a row with a NULL.
template <int kArguments, class Ask>
Datum answer(FunctionCallInfo fcinfo, Partition& partition, Ask ask) {
  PointRows& rows = rows_of<kArguments>(partition);
  const std::size_t row = partition.current_row();
  if (rows.is_null(row)) PG_RETURN_NULL();
  const MemoryScope scope(partition.memory());
  return ask(rows, row);
}

// The same, for ask(rows, the current row, its level).
template <int kArguments, class Ask>
Datum answer_at_level(FunctionCallInfo fcinfo, Ask ask) {
  Partition partition(fcinfo);
  const std::optional<double> setting = partition.setting(kArguments);
  if (!setting) PG_RETURN_NULL();
  const double level = *setting;
  check_level(level);
  return answer<kArguments>(
      fcinfo, partition, [&](PointRows& rows, std::size_t row) { return ask(rows, row, level); });
}

}  // namespace

PDR_FUNCTION(pdr_point_density_window) {
  Partition partition(fcinfo);
  return answer<1>(fcinfo, partition, [](PointRows& rows, std::size_t row) {
    return Float8GetDatum(rows.density(row));
  });
}

PDR_FUNCTION(pdr_point_rank_window) {
  Partition partition(fcinfo);
  return answer<1>(fcinfo, partition,
                   [](PointRows& rows, std::size_t row) { return Float8GetDatum(rows.rank(row)); });
}

PDR_FUNCTION(pdr_point_flag_window) {
  return answer_at_level<1>(fcinfo, [=](PointRows& rows, std::size_t row, double level) {
    return flag_result(fcinfo, rows.flag(row, level), rows.valid_rows(), level);
  });
}

PDR_FUNCTION(pdr_rank_given_window) {
  Partition partition(fcinfo);
  return answer<2>(fcinfo, partition, [](PointRows& rows, std::size_t row) {
    return Float8GetDatum(rows.rank_given(row).rank);
  });
}

PDR_FUNCTION(pdr_flag_given_window) {
  return answer_at_level<2>(fcinfo, [=](PointRows& rows, std::size_t row, double level) {
    const std::optional<bool> flag = rows.flag_given(row, level);
    if (flag) PG_RETURN_BOOL(*flag);
    return too_small_to_flag(fcinfo, std::floor(rows.too_few_near(row)), level);
  });
}

}  // namespace pdr::pg
