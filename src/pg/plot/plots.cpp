#include "core/plot/plots.hpp"

#include <cmath>

#include "core/fit/compare.hpp"
#include "pg/model/stored.hpp"
#include "pg/plot/layout.hpp"
#include "pg/runtime/results.hpp"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace pdr::pg {
namespace {

bool is_true(FunctionCallInfo fcinfo, int argument) {
  return !PG_ARGISNULL(argument) && PG_GETARG_BOOL(argument);
}

// In the order in which their names first appear.
std::vector<plot::Series> series_in(FunctionCallInfo fcinfo) {
  Elements xs(fcinfo, 0);
  Elements ys(fcinfo, 1);
  Elements names(fcinfo, 2);
  ys.check_beside(xs, "y", "x");
  if (!PG_ARGISNULL(2)) names.check_beside(xs, "series", "x");
  const auto number = [](NullableDatum x) { return x.isnull ? NAN : DatumGetFloat8(x.value); };

  std::vector<plot::Series> series;
  std::vector<std::optional<std::string_view>> seen;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const NullableDatum name = names.next();
    const auto bytes = name.isnull ? std::nullopt : std::optional(bytes_of(name.value));
    const std::size_t s = std::ranges::find(seen, bytes) - seen.begin();
    if (s == seen.size()) {
      plot::check_series(s + 1);
      seen.push_back(bytes);
      series.push_back({bytes ? label_of(name.value) : PG_ARGISNULL(2) ? "" : "NULL", {}});
    }
    series[s].points.push_back({number(xs.next()), number(ys.next())});
  }
  return series;
}

}  // namespace

PDR_FUNCTION(pdr_compare) {
  ResultTable table(fcinfo);
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1)) return 0;
  const double level = unwidened(PG_GETARG_FLOAT8(1));
  const std::optional<double> z = setting_or_null(fcinfo, 2);
  for (const Comparison& row :
       StoredModel(fcinfo, 0).use([&](Model& model) { return compare(model.fit, level, z); })) {
    table.add({text_field(row.method), float_field(row.low), float_field(row.high),
               float_field(row.share)});
  }
  return 0;
}

PDR_FUNCTION(pdr_plot) {
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const plot::Layout layout = layout_in(fcinfo, 1);
  const std::optional<double> level = setting_or_null(fcinfo, 9);
  const std::optional<double> z = setting_or_null(fcinfo, 10);
  const double fraction = setting_or_null(fcinfo, 11).value_or(kDefaultFraction);
  std::optional<plot::Overlay> fences;
  if (PG_ARGISNULL(8) ? level || z : PG_GETARG_BOOL(8)) fences = {level.value_or(kDefaultLevel), z};
  return varlena_of(StoredModel(fcinfo, 0).use(
      [&](Model& model) { return plot::density_plot(model.fit, layout, fraction, fences); }));
}

PDR_FUNCTION(pdr_plot_groups) {
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  Elements models(fcinfo, 0);
  Elements labels(fcinfo, 1);
  if (!PG_ARGISNULL(1)) labels.check_beside(models, "labels", "models");
  std::vector<plot::Group> groups;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const NullableDatum model = models.next();
    const NullableDatum label = labels.next();
    if (model.isnull) continue;
    plot::check_series(groups.size() + 1);
    const std::string unnamed = PG_ARGISNULL(1) ? std::to_string(i + 1) : "NULL";
    groups.push_back({label.isnull ? unnamed : label_of(label.value), [=](const auto& use) {
                        StoredModel(model.value, CallSite::of(fcinfo)).use([&](Model& opened) {
                          use(opened.fit);
                        });
                      }});
  }
  return varlena_of(plot::groups_plot(groups, layout_in(fcinfo, 2)));
}

PDR_FUNCTION(pdr_plot_qq) {
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  plot::Layout square;
  square.width = square.height = 480;
  const plot::Layout layout = layout_in(fcinfo, 1, square);
  return varlena_of(
      StoredModel(fcinfo, 0).use([&](Model& model) { return plot::qq_plot(model.fit, layout); }));
}

PDR_FUNCTION(pdr_plot_xy) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1)) PG_RETURN_NULL();
  plot::SeriesStyle style{.log_x = is_true(fcinfo, 11), .log_y = is_true(fcinfo, 12)};
  if (!PG_ARGISNULL(10)) style.set_marks(bytes_of(PG_GETARG_DATUM(10)));
  return varlena_of(plot::series_plot(series_in(fcinfo), style, layout_in(fcinfo, 3)));
}

PDR_FUNCTION(pdr_sparkline) {
  // SQL_ASCII, which psql uses in the C locale, passes the bytes on as they are.
  const int client = pg_get_client_encoding();
  const bool blocks =
      GetDatabaseEncoding() == PG_UTF8 && (client == PG_UTF8 || client == PG_SQL_ASCII);
  const int width = PG_GETARG_INT32(1);
  const std::string line = StoredModel(fcinfo, 0).use(
      [=](Model& model) { return plot::sparkline(model.fit, width, blocks); });
  if (line.empty()) PG_RETURN_NULL();
  return varlena_of(line);
}

}  // namespace pdr::pg
