#include "core/curation/judge.hpp"

#include <algorithm>
#include <cmath>

#include "core/curation/given_judge.hpp"
#include "core/joint/codec.hpp"
#include "core/model/codec.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr {
namespace {

Reason fault_of(Reading reading, const Rules& rules) {
  const double x = reading.value;
  const Options& options = rules.options;
  if (rules.is_placeholder(x)) return Reason::placeholder;
  if (!std::isfinite(x)) return Reason::not_finite;
  if (options.lower_limit && x < *options.lower_limit) return Reason::below_limit;
  if (x > options.highest_valid()) return Reason::above_limit;
  if (x < options.lowest_valid()) return Reason::not_positive;
  return std::isfinite(reading.given) ? Reason::none : Reason::given_not_finite;
}

Side side_of(double x, Reason reason, const Ranges& middle, const Options& options) {
  if (reason == Reason::above_limit || x == HUGE_VAL) return Side::high;
  if (reason < Reason::not_finite || x == -HUGE_VAL) return Side::low;
  if (std::isnan(x) || middle.size() == 0 || options.period) return Side::none;
  if (x < middle.lows.front()) return Side::low;
  if (x > middle.highs.back()) return Side::high;
  return middle.contains(x) ? Side::none : Side::between;
}

}  // namespace

void Rules::set_placeholders(Doubles values) {
  placeholders.clear();
  for (const double x : values) {
    if (!std::isnan(x)) placeholders.push_back(x);
  }
  sort_values(placeholders);
}

Assessment Judge::assess(Reading reading, const Rules& rules) {
  const double x = reading.value;
  Assessment found;
  if (const Reason fault = fault_of(reading, rules); fault != Reason::none) {
    found.reason = fault;
    found.rank = 0;
  } else {
    found = assess_valid(reading);
  }
  found.is_judged = found.is_invalid() || can_judge();
  found.is_far = found.reason <= Reason::remote;
  found.side = side_of(x, found.reason, usual(reading).mpr50, rules.options);

  const Bulk* ordinary = bulk(reading);
  if (ordinary == nullptr || !std::isfinite(x)) return found;
  found.distance = ordinary->distance(x);
  if (found.reason == Reason::improbable) found.is_far = ordinary->reach(x) >= Bulk::kFar;
  if (found.reason != Reason::none && found.reason != Reason::placeholder) {
    found.suggestion = ordinary->suggestion(x, found.is_invalid());
  }
  return found;
}

std::unique_ptr<Judge> make_judge(Doubles values, Doubles givens, const Rules& rules) {
  Vector<double> known;
  if (!rules.placeholders.empty()) {
    known.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      known[i] = rules.is_placeholder(values[i]) ? std::nan("") : values[i];
      poll_at(i);
    }
    values = known;
  }
  if (rules.has_given) return make_given_judge(values, givens, rules);
  return std::make_unique<ColumnJudge>(tally_of_rows(values), rules.options, rules.level);
}

std::unique_ptr<Judge> open_judge(std::string_view model, const Rules& rules) {
  if (rules.has_given) {
    StoredPoints stored = decode_points(model);
    return std::make_unique<GivenJudge>(std::move(stored.points), Vector<Index>(), stored.options,
                                        rules.level);
  }
  StoredTally stored = decode(model);
  return std::make_unique<ColumnJudge>(std::move(stored.tally), stored.options, rules.level);
}

char model_kind(const Rules& rules) { return rules.has_given ? kModel2dKind : kModelKind; }

}  // namespace pdr
