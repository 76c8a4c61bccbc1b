#include "core/bias/correlation.hpp"

#include <algorithm>
#include <cmath>

namespace pdr {
namespace {

double dot(const Sides& a, const Sides& b) {
  ExactSum sum;
  for (const int side : {0, 1}) {
    for (std::size_t i = 0; i < a[side].size(); poll_at(i++)) sum.add(a[side][i] * b[side][i]);
  }
  return sum.value();
}

}  // namespace

void Correlation::add(double x, double y, bool in_sample) {
  if (!std::isfinite(x) || !std::isfinite(y)) return;
  check_room_for_another(xs_);
  xs_[in_sample ? 1 : 0].push_back(x + 0.0);
  ys_[in_sample ? 1 : 0].push_back(y + 0.0);
}

std::optional<double> Correlation::of(Scores scores) const {
  const Sides x = centred(xs_, scores);
  const Sides y = centred(ys_, scores);
  const double scale = std::sqrt(dot(x, x) * dot(y, y));
  if (scale == 0) return std::nullopt;
  return std::clamp(dot(x, y) / scale, -1.0, 1.0);
}

void Correlation::write(ByteWriter& writer) const {
  for (const int side : {0, 1}) {
    writer.put_array(xs_[side]);
    writer.put_array(ys_[side]);
  }
}

void Correlation::merge(ByteReader& reader) {
  for (const bool in_sample : {false, true}) {
    const auto xs = reader.array<double>();
    const auto ys = reader.array<double>();
    for (std::size_t i = 0; i < xs.size(); poll_at(i++)) add(xs[i], ys[i], in_sample);
  }
}

}  // namespace pdr
