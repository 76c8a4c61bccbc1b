#pragma once

#include <memory>
#include <optional>

#include "core/conditional/conditional.hpp"
#include "core/curation/column_judge.hpp"

namespace pdr {

// Judges a value against the rows with a similar given, and scores it both there and in its column.
// Where those rows are too few for the level, it is flagged among all, whatever their given.
class GivenJudge final : public Judge {
 public:
  // `places`, unless it is empty, has the point of each row that a Reading may name. The options
  // are those of the fit, in place of the rules' own.
  GivenJudge(Points points, Vector<Index> places, const Options& options, const Rules& rules);

  [[nodiscard]] double rows() const override { return overall_.rows(); }
  [[nodiscard]] bool can_judge() const override { return overall_.can_judge(); }
  bool passes(Reading reading) override;
  const Usual& usual(Reading reading) override;
  [[nodiscard]] Vector<char> model() const override;
  Scorer* scorer() override { return overall_.scorer(); }
  Evidence evidence(Reading reading) override;

 private:
  void learn_tails();
  Conditional::Rank rank_of(Reading reading);
  [[nodiscard]] std::optional<double> context_score(Reading reading) const;
  Scoring scoring_of(Reading reading);

  Options options_;
  ValidPoints valid_;
  double level_;
  ColumnJudge overall_;
  Points points_;
  Vector<Index> places_;
  std::unique_ptr<Conditional> conditional_;  // null without points
  Vector<Conditional::Rank> ranks_;
  std::optional<Tails> tails_;  // of the deviations from the trend
  std::optional<double> last_given_;
  Usual last_usual_;  // empty where the rows are too few
};

// Learns from the valid pairs. A NaN value stands for any that takes no part.
std::unique_ptr<Judge> make_given_judge(Doubles values, Doubles givens, const Rules& rules);

}  // namespace pdr
