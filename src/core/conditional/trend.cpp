#include "core/conditional/trend.hpp"

namespace pdr {

Trend::Trend(Doubles givens, Doubles xs, std::optional<double> period)
    : centre_(givens, xs, {.period = period}),
      usual_distance_(givens[givens.size() * 3 / 4] - givens[givens.size() / 4]) {
  // Rows on the centre are left out, or a coarse column would have no spread.
  Vector<double> positions;
  Vector<double> distances;
  for (std::size_t i = 0; i < xs.size() && !period; poll_at(++i)) {
    const double distance = std::abs(residual(givens[i], xs[i], 1));
    if (distance == 0) continue;
    positions.push_back(givens[i]);
    distances.push_back(distance);
  }
  if (distances.empty()) return;
  spread_.emplace(positions, distances, MedianCurve::Settings{.is_spread = true, .period = {}});

  constexpr double kMedianOverMean = 1.2533;  // the ratio of their standard errors
  for (const MedianCurve::Piece& piece : centre_.pieces()) {
    MedianCurve::Terms& errors = errors_.emplace_back(MedianCurve::Terms{});
    for (std::size_t k = 0; k < piece.terms; ++k) {
      errors[k] = spread_->at(piece.nodes[k]) * (kMedianOverMean / std::sqrt(piece.rows[k]));
    }
  }
}

Trend::Level Trend::at(double given, std::size_t piece_index) const {
  const MedianCurve::Piece& piece = centre_.pieces()[piece_index];
  const double centre = piece.at(given);
  double spread = 1;
  if (spread_) {
    spread = std::max(spread_->at(given), std::numeric_limits<double>::denorm_min());
    if (piece.terms > 1) {
      const MedianCurve::Terms weights = piece.weights(given);
      double variance = 1;
      for (std::size_t k = 0; k < piece.terms; ++k) {
        const double doubt = saturated(weights[k] * (errors_[piece_index][k] / spread));
        variance += doubt * doubt;
      }
      spread = saturated(spread * std::sqrt(variance));
    }
  }
  return {centre, spread};
}

double Trend::residual(double given, double x, double unit) const {
  const std::size_t index = centre_.index_at(given);
  const auto [centre, spread] = at(given, index);
  return saturated(centre_.residual(centre_.pieces()[index], x, centre) *
                   saturated(unit / spread)) +
         0.0;
}

bool Trend::is_far(double given) const {
  const MedianCurve::Piece& piece = centre_.pieces()[centre_.index_at(given)];
  const double reach = piece.last - piece.first + usual_distance_;
  return piece.first - given > reach || given - piece.last > reach;
}

}  // namespace pdr
