// The audit's score for the values of one column. It depends on neither a level nor a bandwidth,
// so it finds a mistake that is too common to be flagged, such as a fraction for a percentage.
#pragma once

#include "core/audit/repair.hpp"
#include "core/curation/rules.hpp"
#include "core/fit/ranges.hpp"

namespace pdr {

struct Scoring {
  double score = 0;
  bool is_likely_error = false;
  bool is_doubtful = false;     // one of many that may all be sound or all be wrong
  bool is_placeholder = false;  // a far value that is repeated, and that no slip explains
  std::optional<double> suggestion = {};

  // Such a value is listed at any level.
  [[nodiscard]] bool is_suspect() const { return is_likely_error || is_doubtful; }
};

// What the rows with a similar given say of a value.
struct GivenContext {
  double score;
  // The values that score at most so much there. Without it, the column's own are expected.
  std::function<Span(double score)> span_within;
};

class Scorer {
 public:
  // The sample is not empty, and must outlast the scorer.
  Scorer(const Sample& sample, const Options& options, ColumnType type);

  // These take finite values.
  Scoring score(double x, const GivenContext* context = nullptr);
  // Whether a value is surely not suspect, by a test that is much quicker and clears nearly all.
  [[nodiscard]] bool clears(double x, double context_score = 0) const;
  bool suspects(double x) { return !clears(x) && score(x).is_suspect(); }
  // For a value that is known to be wrong, which needs less evidence.
  std::optional<double> suggestion_for_invalid(double x);

  // The rows of the cluster of suspect values that x lies in, or 0.
  double cluster_rows(double x);

 private:
  struct Clusters {
    Ranges positions;
    Vector<double> rows;
  };

  // The law is of positions: moments as the audit counts them, and angles from their median.
  [[nodiscard]] double position_of(double x) const;
  [[nodiscard]] int decimals() const;
  [[nodiscard]] Expectation expectation(Vector<Span> usual, Vector<Span> possible) const;
  const Expectation& expectation_alone();
  [[nodiscard]] std::optional<Repair> repair_of(double position, const Expectation& expected) const;
  Scoring scoring_at(double position, const GivenContext* context);
  Clusters find_clusters();

  ColumnType type_;
  std::optional<double> period_;
  Span valid_;
  double origin_ = 0;
  Tally moved_;  // the positions, unless they are the values
  Sample positions_;
  ColumnLaw law_;
  double likely_score_;
  Vector<Span> ordinary_;
  std::optional<Expectation> expectation_;
  std::optional<Clusters> clusters_;
};

}  // namespace pdr
