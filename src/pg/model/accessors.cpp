// What a stored model says of its column as a whole.
#include "core/fit/curve.hpp"
#include "core/fit/summary.hpp"
#include "pg/model/stored.hpp"
#include "pg/runtime/multirange.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {
namespace {

double setting_in(FunctionCallInfo fcinfo, int argument) {
  return CallSite::of(fcinfo).setting(PG_GETARG_DATUM(argument));
}

}  // namespace

PDR_FUNCTION(pdr_model_interval) {
  const double fraction = setting_in(fcinfo, 1);
  check_fraction(fraction);
  StoredModel model(fcinfo, 0);
  Cached<Ranges> ranges = model.remembered<Ranges>(fraction);
  remember(ranges, model, [=](Model& opened) {
    return opened.fit.empty() ? Ranges() : most_probable_range(opened.fit, fraction);
  });
  if (ranges->size() == 0) PG_RETURN_NULL();
  return nummultirange_of(*ranges);
}

PDR_FUNCTION(pdr_bounds) {
  const double level = setting_in(fcinfo, 1);
  check_level(level);
  StoredModel model(fcinfo, 0);
  Cached<Bounds> bounds = model.remembered<Bounds>(level);
  remember(bounds, model, [=](Model& opened) {
    return opened.fit.empty() ? Bounds() : outlier_bounds(opened.fit, level);
  });
  return record_of(fcinfo, {float_field(bounds->low), float_field(bounds->high)});
}

PDR_FUNCTION(pdr_bandwidth) {
  const auto bandwidth = StoredModel(fcinfo, 0).use([](Model& opened) {
    return opened.fit.empty() ? std::nullopt : std::optional(opened.fit.bandwidth());
  });
  if (!bandwidth) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(*bandwidth);
}

PDR_FUNCTION(pdr_model_options) {
  return varlena_of(
      StoredModel(fcinfo, 0).use([](Model& opened) { return to_text(opened.fit.options()); }));
}

PDR_FUNCTION(pdr_summary) {
  StoredModel model(fcinfo, 0);
  Cached<Summary> cached = model.remembered<Summary>();
  remember(cached, model, [](Model& opened) { return Summary(opened.fit); });
  const Summary& s = *cached;
  const auto number = [&](double x) { return s.rows > 0 ? float_field(x) : Field(); };
  const auto ranges = [&](const Ranges& r) {
    return s.rows > 0 ? field(nummultirange_of(r)) : Field();
  };
  return record_of(fcinfo, {bigint_field(s.rows),
                            bigint_field(s.invalid),
                            bigint_field(static_cast<double>(s.distinct)),
                            number(s.bandwidth),
                            number(s.min),
                            number(s.max),
                            number(s.moments.mean),
                            number(s.moments.sd),
                            number(s.moments.skewness),
                            number(s.moments.kurtosis),
                            number(s.q1),
                            number(s.median),
                            number(s.q3),
                            number(s.mode),
                            ranges(s.mpr50),
                            ranges(s.mpr95),
                            float_field(s.at_5_percent.low),
                            float_field(s.at_5_percent.high),
                            float_field(s.at_1_percent.low),
                            float_field(s.at_1_percent.high)});
}

PDR_FUNCTION(pdr_curve) {
  ResultTable table(fcinfo);
  StoredModel model(fcinfo, 0);
  const int points = PG_GETARG_INT32(1);
  for (const double x : model.use([=](Model& m) { return curve_points(m.fit, points); })) {
    const auto [density, rank] =
        model.use([=](Model& m) { return std::pair(m.fit.density(x), m.fit.rank(x)); });
    table.add({float_field(x), float_field(density), float_field(rank)});
  }
  return 0;
}

PDR_FUNCTION(pdr_clusters) {
  ResultTable table(fcinfo);
  StoredModel model(fcinfo, 0);
  const double level = setting_in(fcinfo, 1);
  const double rows = model.use([](Model& opened) { return opened.fit.sample().rows; });
  for (const Cluster& cluster : model.use([=](Model& m) { return clusters_of(m.fit, level); })) {
    table.add({field(numrange_of(cluster.low, cluster.high)), bigint_field(cluster.rows),
               float_field(cluster.rows / rows), float_field(cluster.peak)});
  }
  return 0;
}

}  // namespace pdr::pg
