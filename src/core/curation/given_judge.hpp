#pragma once

#include <memory>
#include <optional>

#include "core/conditional/conditional.hpp"
#include "core/curation/column_judge.hpp"

namespace pdr {

// Judges a value against the rows with a similar given. Where those are too few for the level,
// it judges against all its rows, whatever their given.
class GivenJudge final : public Judge {
 public:
  // `places`, unless it is empty, has the point of each row that a Reading may name.
  GivenJudge(Points points, Vector<Index> places, const Options& options, double level);

  [[nodiscard]] double rows() const override { return overall_.rows(); }
  [[nodiscard]] bool can_judge() const override { return overall_.can_judge(); }
  bool passes(Reading reading) override;
  const Usual& usual(Reading reading) override;
  [[nodiscard]] Vector<char> model() const override;
  const Bulk* bulk(Reading reading) override;
  Assessment assess_valid(Reading reading) override;

 private:
  struct Neighbourhood {
    double given;
    Usual usual;
    std::optional<Bulk> bulk;  // empty where the rows are too few
    bool is_remote = false;    // most of its values are, which the given explains
  };

  Conditional::Rank rank_of(Reading reading);
  const Neighbourhood& near(double given);
  bool is_remote(Reading reading);

  Options options_;
  ValidPoints valid_;
  double level_;
  ColumnJudge overall_;
  Points points_;
  Vector<Index> places_;
  std::unique_ptr<Conditional> conditional_;  // null without points
  Vector<Conditional::Rank> ranks_;
  std::optional<Neighbourhood> near_;
};

// Learns from the valid pairs. A NaN value stands for any that takes no part.
std::unique_ptr<Judge> make_given_judge(Doubles values, Doubles givens, const Rules& rules);

}  // namespace pdr
