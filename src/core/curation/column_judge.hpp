#pragma once

#include <optional>

#include "core/curation/judge.hpp"
#include "core/curation/remote.hpp"
#include "core/fit/cutoffs.hpp"

namespace pdr {

// Judges a value against the others of its column.
class ColumnJudge final : public Judge {
 public:
  ColumnJudge(Tally tally, const Options& options, double level);

  [[nodiscard]] double rows() const override { return fit_.sample().rows; }
  bool passes(Reading reading) override;
  [[nodiscard]] bool can_judge() const override { return cutoffs_.can_judge(); }
  const Usual& usual(Reading reading) override;
  [[nodiscard]] Vector<char> model() const override;
  const Bulk* bulk(Reading reading) override;
  Assessment assess_valid(Reading reading) override;

  [[nodiscard]] const Sample& sample() const { return fit_.sample(); }
  [[nodiscard]] const Remote& remote() const { return remote_; }

 private:
  bool is_flagged(double x);

  Tally tally_;
  Fit fit_;
  Cutoffs cutoffs_;
  Remote remote_;
  Usual usual_;
  std::optional<Bulk> bulk_;
};

}  // namespace pdr
