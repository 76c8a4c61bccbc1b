// What the window functions on two columns share. Rows is built from a partition's two columns,
// which come as one point or as two arguments.
#pragma once

#include "core/fit/column.hpp"
#include "pg/joint/stored.hpp"
#include "pg/runtime/partition.hpp"

namespace pdr::pg {

template <class Rows, int kArguments>
class PairWindow {
 public:
  explicit PairWindow(FunctionCallInfo fcinfo) : fcinfo_(fcinfo), partition_(fcinfo) {}

  // Returns ask(rows, the current row), or NULL for a row with a NULL.
  template <class Ask>
  Datum answer(Ask ask) {
    Rows& rows = partition_.shared<Rows>(kArguments, [this] { return read(); });
    const std::size_t row = partition_.current_row();
    if (rows.is_null(row)) return null();
    const MemoryScope scope(partition_.memory());
    return ask(rows, row);
  }

  // The same, for ask(rows, the current row, its level).
  template <class Ask>
  Datum answer_at_level(Ask ask) {
    const std::optional<double> setting = partition_.setting(kArguments);
    if (!setting) return null();
    const double level = *setting;
    check_level(level);
    return answer([&](Rows& rows, std::size_t row) { return ask(rows, row, level); });
  }

 private:
  Datum null() {
    fcinfo_->isnull = true;
    return 0;
  }

  Rows read() {
    Vector<double> xs(partition_.size());
    Vector<double> ys(xs.size());
    const CallSite& site = partition_.site();
    const Options options =
        partition_.read(kArguments, [&](std::size_t row, const NullableDatum* arguments) {
          Point2d point{Column::null(), 0};
          if (!arguments[0].isnull && !arguments[kArguments - 1].isnull) {
            point = kArguments == 1 ? point_in(arguments[0].value)
                                    : Point2d{coordinate_in(site, 0, arguments[0].value),
                                              coordinate_in(site, 1, arguments[1].value)};
            point.x = Column::entry(point.x);
          }
          xs[row] = point.x;
          ys[row] = point.y;
        });
    return {std::move(xs), std::move(ys), options};
  }

  FunctionCallInfo fcinfo_;
  Partition partition_;
};

}  // namespace pdr::pg
