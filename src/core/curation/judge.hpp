// What a curator is told of one value. Reports, checks and guards all ask a Judge.
//
// A judge puts two opinions together. The density gives the rank, the flag at the level and the
// usual ranges. The audit's score gives the likely errors, the order and the suggestions.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/curation/scorer.hpp"
#include "core/curation/usual.hpp"

namespace pdr {

struct Reading {
  double value;
  double given = 0;
  Index row = UINT32_MAX;  // among those that the judge was made from, if any; it saves a search
};

// In the order of a report. Those up to `placeholder` cannot be right, whatever the other rows
// hold.
enum class Reason : std::uint8_t {
  below_limit,
  above_limit,
  not_positive,
  not_finite,
  given_not_finite,
  placeholder,
  likely_error,
  doubtful,
  flagged,
  none,
};

struct Judgement {
  Reason reason = Reason::none;
  Side side = Side::none;
  bool is_judged = false;      // there were enough rows for the level
  bool ignores_given = false;  // too few rows had a similar given
  bool looks_like_placeholder = false;
  double score = 0;
  std::optional<double> rank;
  std::optional<double> distance;
  std::optional<double> suggestion;
  double cluster_rows = 0;

  [[nodiscard]] bool is_invalid() const { return reason <= Reason::placeholder; }
  [[nodiscard]] bool is_far() const { return reason <= Reason::likely_error; }
};

// Judges values against a fit. A judge holds only the host's memory, and grows as it is asked.
class Judge : public OnHost {
 public:
  Judge() = default;
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;
  virtual ~Judge() = default;

  // The number of rows in the fit.
  [[nodiscard]] virtual double rows() const = 0;

  // Whether the value is valid and has no reason to be listed. Much quicker than judge().
  virtual bool passes(Reading reading) = 0;

  // Whether the fit has enough rows for the level.
  [[nodiscard]] virtual bool can_judge() const = 0;

  // The ranges that go with a reading. They hold until the next call of this or judge().
  virtual const Usual& usual(Reading reading) = 0;

  // The stored model from which open_judge() makes its equal.
  [[nodiscard]] virtual Vector<char> model() const = 0;

  Judgement judge(Reading reading, const Rules& rules);

 protected:
  // What is known of a valid value.
  struct Evidence {
    double rank;
    bool is_flagged;
    Scoring scoring;
    bool ignores_given = false;
  };

  // Null where there is nothing to compare with.
  virtual Scorer* scorer() = 0;
  // Only where there is a scorer.
  virtual Evidence evidence(Reading reading) = 0;
};

// Learns from the values that are not placeholders. `givens` is empty unless the rules have one.
std::unique_ptr<Judge> make_judge(Doubles values, Doubles givens, const Rules& rules);
std::unique_ptr<Judge> open_judge(std::string_view model, const Rules& rules);

// The letter in the header of the models that go with these rules.
char model_kind(const Rules& rules);

}  // namespace pdr
