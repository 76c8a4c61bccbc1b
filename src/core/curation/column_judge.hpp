#pragma once

#include <optional>

#include "core/curation/judge.hpp"
#include "core/fit/cutoffs.hpp"

namespace pdr {

// Judges a value against the others of its column.
class ColumnJudge final : public Judge {
 public:
  // The options are those of the fit, in place of the rules' own.
  ColumnJudge(Tally tally, const Options& options, const Rules& rules);

  [[nodiscard]] double rows() const override { return fit_.sample().rows; }
  bool passes(Reading reading) override;
  [[nodiscard]] bool can_judge() const override { return cutoffs_.can_judge(); }
  const Usual& usual(Reading reading) override;
  [[nodiscard]] Vector<char> model() const override;
  Scorer* scorer() override { return scorer_ ? &*scorer_ : nullptr; }
  Evidence evidence(Reading reading) override;

  bool is_flagged(double x);

 private:
  Ranges without_suspects(const Ranges& ranges, Scorer& scorer) const;

  Tally tally_;
  Fit fit_;
  Cutoffs cutoffs_;
  std::optional<Scorer> scorer_;
  Usual usual_;
};

}  // namespace pdr
