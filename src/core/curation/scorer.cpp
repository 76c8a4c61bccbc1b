#include "core/curation/scorer.hpp"

#include "core/audit/assessment.hpp"
#include "core/base/decimal.hpp"
#include "core/base/saturated.hpp"
#include "core/density/circle.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

using Standing = ColumnLaw::Standing;

constexpr double kFewestInCluster = 5;

constexpr double kMiddle = 0.3;  // the score within which half of the sound values lie
constexpr double kUsual = Expectation::kUsual;
constexpr double kPossible = Expectation::kPossible;

double median_angle(const Sample& sample, double period) {
  const Circle circle = Circle::of(period, sample.values.front());
  return quantile(unrolled(circle.angles_of(sample).sample(), period).sample(), 0.5);
}

}  // namespace

Scorer::Scorer(const Sample& sample, const Options& options, ColumnType type)
    : type_(type),
      period_(options.period),
      valid_{options.lowest_valid(), options.highest_valid()},
      positions_(sample),
      likely_score_(likely_score_among(sample.rows)) {
  const bool grows = type == ColumnType::timestamp && !period_;
  if (grows || period_) {
    origin_ = period_ ? median_angle(sample, *period_) : kStartOf2000;
    Vector<double> positions(sample.size());
    for (std::size_t i = 0; i < sample.size(); poll_at(++i)) {
      positions[i] = position_of(sample.values[i]);
    }
    moved_ = tally_of(positions, sample.counts);
    positions_ = moved_.sample();
  }
  law_ = ColumnLaw(positions_, {.grows = grows, .is_log = options.scale == Scale::log && !grows});
  ordinary_ = law_.spans_within(kPossible);
}

double Scorer::position_of(double x) const {
  if (!period_) return x - origin_;
  return std::remainder(std::remainder(x, *period_) - std::remainder(origin_, *period_), *period_) +
         0.0;
}

bool Scorer::clears(double x, double context_score) const {
  const double position = position_of(x);
  return context_score < kWorthRepairing &&
         std::ranges::any_of(ordinary_, [=](Span span) { return span.holds(position); });
}

// Those of the values in the middle, since slips may have more.
int Scorer::decimals() const {
  const std::size_t middle = count_below(positions_.values, law_.median());
  const Doubles some = positions_.values.subspan(middle - std::min<std::size_t>(middle, 8));
  return decimal_places(some.first(std::min<std::size_t>(some.size(), 16)));
}

Expectation Scorer::expectation(Vector<Span> usual, Vector<Span> possible) const {
  return Expectation::of_row(law_, type_, decimals(), std::move(usual), std::move(possible));
}

const Expectation& Scorer::expectation_alone() {
  if (!expectation_) expectation_ = Expectation::of_column(law_, type_, decimals());
  return *expectation_;
}

std::optional<Repair> Scorer::repair_of(double position, const Expectation& expected) const {
  std::optional<Repair> repair = period_ ? std::nullopt : find_repair(position, expected);
  if (repair) repair->value += origin_;
  return repair && valid_.holds(repair->value) ? repair : std::nullopt;
}

Scoring Scorer::score(double x, const GivenContext* context) {
  const double position = position_of(x);
  Scoring found = scoring_at(position, context);
  // Only in company is a far value shown to be usual for its given. A trend follows a lone one.
  if (found.is_suspect() && context != nullptr && context->score < kWorthRepairing &&
      cluster_rows(x) > 0) {
    return {context->score};
  }
  return found;
}

Scoring Scorer::scoring_at(double position, const GivenContext* context) {
  ColumnLaw::Opinion alone = law_.judge(position);
  const auto is_slight = [=](const ColumnLaw::Doubt& doubt) {
    return !doubt.is_notable && doubt.values.holds(position);
  };
  if (alone.standing == Standing::doubtful && std::ranges::any_of(law_.doubts(), is_slight))
    alone = {0};
  Scoring found{std::max(alone.score, context != nullptr ? context->score : 0)};
  if (found.score < kWorthRepairing) return found;
  const bool is_plain_number = type_ == ColumnType::number && !period_;
  const auto nines =
      is_plain_number ? placeholder_evidence(position, alone, decimals()) : std::nullopt;
  std::optional<Repair> repair;
  if (nines) {
    found.score += *nines;
  } else if (context != nullptr && context->span_within && context->score >= kWorthRepairing) {
    const auto positions_within = [&](double score) {
      const Span span = context->span_within(score);
      return Vector<Span>{{span.low - origin_, span.high - origin_}};
    };
    repair =
        repair_of(position, expectation(positions_within(kUsual), positions_within(kPossible)));
  } else {
    repair = repair_of(position, expectation_alone());
  }
  if (repair) found.score += repair->evidence();
  found.is_doubtful = alone.standing == Standing::doubtful;
  found.is_likely_error = !found.is_doubtful && found.score >= likely_score_;
  found.is_placeholder = alone.standing == Standing::placeholder && !repair;
  if (repair && found.is_suspect()) found.suggestion = repair->value;
  return found;
}

std::optional<double> Scorer::suggestion_for_invalid(double x) {
  std::optional<Repair> repair = repair_of(position_of(x), expectation_alone());
  if (!repair) {
    // The slip is judged by the middle half, so a wide column can have one too.
    const Expectation narrow = expectation(law_.spans_within(kMiddle), law_.spans_within(kUsual));
    repair = repair_of(position_of(x), narrow);
  }
  return repair ? std::optional(repair->value) : std::nullopt;
}

// Each suspect value reaches a quarter of the way to the median. Those that touch are one cluster.
Scorer::Clusters Scorer::find_clusters() {
  Clusters clusters;
  Span open{HUGE_VAL, -HUGE_VAL};
  double rows = 0;
  const auto close = [&] {
    if (rows < kFewestInCluster) return;
    clusters.positions.add(open.low, open.high);
    clusters.rows.push_back(rows);
  };
  for (std::size_t i = 0; i < positions_.size(); poll_at(++i)) {
    const double position = positions_.values[i];
    if (clears(position + origin_)) continue;
    if (!scoring_at(position, nullptr).is_suspect()) continue;
    const double reach = std::abs(position / 4 - law_.median() / 4);
    if (position - reach > open.high) {
      close();
      open.low = position - reach;
      rows = 0;
    }
    open.high = saturated(position + reach);
    rows += positions_.counts[i];
  }
  close();
  return clusters;
}

double Scorer::cluster_rows(double x) {
  if (!clusters_) clusters_ = find_clusters();
  const auto& [positions, rows] = *clusters_;
  const double position = position_of(x);
  return positions.contains(position) ? rows[count_below(positions.highs, position)] : 0;
}

}  // namespace pdr
