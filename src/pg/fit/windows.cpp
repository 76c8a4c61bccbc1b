// pdr_density, pdr_rank and pdr_flag as window functions.
#include "core/fit/column.hpp"
#include "pg/runtime/notices.hpp"
#include "pg/runtime/partition.hpp"

namespace pdr::pg {
namespace {

Column& column_of(Partition& partition) {
  return partition.shared<Column>(1, [&] {
    Vector<double> rows(partition.size());
    const Options options = partition.read(1, [&](std::size_t row, const NullableDatum* x) {
      rows[row] = x->isnull ? Column::null() : Column::entry(partition.site().value(0, x->value));
    });
    return Column(std::move(rows), options);
  });
}

Datum answer(FunctionCallInfo fcinfo, double (Column::*question)(std::size_t)) {
  Partition partition(fcinfo);
  Column& column = column_of(partition);
  const std::size_t row = partition.current_row();
  if (column.is_null(row)) PG_RETURN_NULL();
  const MemoryScope scope(partition.memory());
  PG_RETURN_FLOAT8((column.*question)(row));
}

}  // namespace

PDR_FUNCTION(pdr_density_window) { return answer(fcinfo, &Column::density); }

PDR_FUNCTION(pdr_rank_window) { return answer(fcinfo, &Column::rank); }

PDR_FUNCTION(pdr_flag_window) {
  Partition partition(fcinfo);
  const std::optional<double> level = partition.setting(1);
  if (!level) PG_RETURN_NULL();
  check_level(*level);
  Column& column = column_of(partition);
  const std::size_t row = partition.current_row();
  if (column.is_null(row)) PG_RETURN_NULL();
  const MemoryScope scope(partition.memory());
  return flag_result(fcinfo, column.flag(row, *level), column.valid_rows(), *level);
}

}  // namespace pdr::pg
