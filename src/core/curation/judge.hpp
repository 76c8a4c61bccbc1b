// What a curator is told of one value. Reports, checks and guards all ask a Judge.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/curation/bulk.hpp"

namespace pdr {

struct Reading {
  double value;
  double given = 0;
  Index row = UINT32_MAX;  // among those that the judge was made from, if any; it saves a search
};

// In the order of a report. Those before `remote` cannot be right, whatever the other rows hold.
enum class Reason : std::uint8_t {
  below_limit,
  above_limit,
  not_positive,
  not_finite,
  given_not_finite,
  placeholder,
  remote,
  improbable,
  none,
};

enum class Side : std::uint8_t { none, low, between, high };

// The ranges of the ordinary values. They are empty where there is nothing to compare with.
struct Usual {
  Ranges mpr50;
  Ranges mpr95;
  bool is_at_given = false;
};

struct Assessment {
  Reason reason = Reason::none;
  Side side = Side::none;
  bool is_far = false;         // invalid, or listed and far outside the bulk
  bool is_judged = false;      // there were enough rows for the level
  bool ignores_given = false;  // too few rows had a similar given
  std::optional<double> rank;
  std::optional<double> distance;
  std::optional<double> suggestion;
  double cluster_rows = 0;

  [[nodiscard]] bool is_invalid() const { return reason < Reason::remote; }
};

// What makes a value worth a look.
struct Rules {
  Options options;
  double level = kDefaultLevel;
  Vector<double> placeholders;  // sorted, without NaN
  bool has_given = false;

  void set_placeholders(Doubles values);
  [[nodiscard]] bool is_placeholder(double x) const {
    const std::size_t i = count_below(placeholders, x);
    return i < placeholders.size() && placeholders[i] == x;
  }
};

// Assesses values against a fit. A judge holds only the host's memory, and grows as it is asked.
class Judge : public OnHost {
 public:
  Judge() = default;
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;
  virtual ~Judge() = default;

  // The number of rows in the fit.
  [[nodiscard]] virtual double rows() const = 0;

  // Whether the value is valid and has no reason to be listed. Much quicker than assess().
  virtual bool passes(Reading reading) = 0;

  // Whether the fit has enough rows for the level.
  [[nodiscard]] virtual bool can_judge() const = 0;

  // The ranges that go with a reading. They hold until the next call of this or assess().
  virtual const Usual& usual(Reading reading) = 0;

  // The stored model from which open_judge() makes its equal.
  [[nodiscard]] virtual Vector<char> model() const = 0;

  Assessment assess(Reading reading, const Rules& rules);

  // The parts of assess().

  // The bulk, or null where there is nothing to compare with. It holds as long as usual() does.
  virtual const Bulk* bulk(Reading reading) = 0;

  // For a valid value: its rank, and whether it is flagged or remote.
  virtual Assessment assess_valid(Reading reading) = 0;
};

// Learns from the values that are not placeholders. `givens` is empty unless the rules have one.
std::unique_ptr<Judge> make_judge(Doubles values, Doubles givens, const Rules& rules);
std::unique_ptr<Judge> open_judge(std::string_view model, const Rules& rules);

// The letter in the header of the models that go with these rules.
char model_kind(const Rules& rules);

}  // namespace pdr
