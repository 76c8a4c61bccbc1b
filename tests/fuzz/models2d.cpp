// The reader of pdr_model2d. Any bytes must be refused with an Error, or give something that
// writes back as itself and can be asked every question.
#include <cmath>
#include <cstring>
#include <string>

#include "core/joint/model.hpp"
#include "core/joint/region.hpp"
#include "fuzz/target.hpp"

namespace pdr::fuzz {
namespace {

std::string encoded(const Points& points, const Options& options) {
  const Vector<char> bytes = encode_points(points, options);
  return {bytes.begin(), bytes.end()};
}

void ask(JointFit& fit, Conditional& conditional, Point2d p) {
  if (!fit.is_valid(p)) return;
  const double rank = fit.rank(p);
  require(fit.density(p) >= 0 && rank > 0 && rank <= 1);
  require(fit.flag(p, kDefaultLevel) == (rank <= kDefaultLevel));
  const Conditional::Rank given = conditional.rank(p);
  require(given.rank > 0 && given.rank <= 1 && given.rows >= 0);
  const Ranges ranges = conditional.most_probable_range(p.y, kDefaultFraction);
  for (std::size_t i = 0; i < ranges.size(); ++i) require(ranges.lows[i] <= ranges.highs[i]);
}

void read_model(std::string_view bytes) {
  const StoredPoints stored = decode_points(bytes);
  const StoredPoints again = decode_points(encoded(stored.points, stored.options));
  require(again.options == stored.options && again.points.counts == stored.points.counts);
  require(again.points.xs == stored.points.xs && again.points.ys == stored.points.ys);

  Model2d model(bytes);
  if (model.points.empty()) return;
  const Points& points = model.points;
  for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / 3) {
    ask(model.joint(), model.conditional(), {points.xs[i], points.ys[i]});
    ask(model.joint(), model.conditional(), {points.xs[i] * 1.01, points.ys[i / 2] + 0.1});
  }
  for (const Outline& outline : most_probable_region(model.joint(), kDefaultFraction)) {
    for (const Point2d p : outline.vertices) require(std::isfinite(p.x) && std::isfinite(p.y));
  }
}

// The axes have checksums of their own, which changed bytes must get past too.
std::string with_headers(std::string_view content) {
  std::string bytes(content);
  ByteReader reader(bytes);
  reader.text();
  reader.number();
  for (int axis = 0; axis < 2; ++axis) {
    const std::string_view inner = reader.text();
    if (inner.size() < kHeaderSize) break;
    write_header(inner[2], {&bytes[inner.data() - bytes.data()], inner.size()});
  }
  return with_header(kModel2dKind, bytes);
}

}  // namespace

void try_input(std::string_view input) {
  refusing_allowed([&] { read_model(input); });
  refusing_allowed([&] { read_model(with_headers(input)); });
}

std::vector<std::string> seeds() {
  std::vector<std::string> seeds;
  for (const auto& [options, step] : {std::pair("", 1.0),
                                      {"adjust=0.5, scale=log", 0.125},
                                      {"bandwidth_y=1e-3, upper_limit=1e9", 1e-7 / 3},
                                      {"period_y=24, scale=log", 3.5},
                                      {"period=360", 17.5}}) {
    Vector<double> xs;
    Vector<double> ys;
    for (int i = 0; i < 90; ++i) {
      xs.push_back(1 + step * (i * i % 23));
      ys.push_back(step * (i * i * i % 13 - 5));
    }
    seeds.push_back(encoded(points_of(xs, ys), parse_options(options)).substr(kHeaderSize));
  }
  return seeds;
}

}  // namespace pdr::fuzz
