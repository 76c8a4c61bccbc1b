#include "core/curation/wording.hpp"

#include "core/base/text.hpp"

namespace pdr {
namespace {

std::string place_text(const Judgement& found) {
  if (found.distance == 1 && !found.is_far()) return "in a sparse part of the bulk";
  const std::string far = found.is_far() ? "far " : "";
  if (found.side == Side::low) return far + "below the bulk";
  if (found.side == Side::high) return far + "above the bulk";
  if (found.side != Side::between) return far + "outside the bulk";
  return found.is_far() ? "far inside a gap of the bulk" : "in a gap of the bulk";
}

// Completes "The value is".
std::string predicate(const Judgement& found, const Options& options) {
  switch (found.reason) {
    case Reason::below_limit:
      return "below the lower limit of " + to_text(options.lowest_valid());
    case Reason::above_limit:
      return "above the upper limit of " + to_text(options.highest_valid());
    case Reason::not_positive:
      return "not above 0, as the log scale needs";
    case Reason::not_finite:
      return "not a finite number";
    case Reason::given_not_finite:
      return "paired with a given that is not a finite number";
    case Reason::placeholder:
      return "a declared placeholder";
    case Reason::likely_error:
      if (found.looks_like_placeholder) return "repeated far from the bulk, as a placeholder is";
      if (found.cluster_rows == 0) break;
      return "in a small cluster of " + to_text(found.cluster_rows) + " values far from the bulk";
    case Reason::doubtful:
      return "in a cluster" +
             (found.cluster_rows > 0 ? " of " + to_text(found.cluster_rows) + " values" : "") +
             " apart from the bulk";
    case Reason::flagged:
      break;
    case Reason::none:
      return "not an outlier";
  }
  return place_text(found);
}

std::string ranges_text(const Ranges& ranges) {
  constexpr std::size_t kMostListed = 3;
  const auto span = [](double low, double high) {
    return low == high ? "at " + to_text(low) : "from " + to_text(low) + " to " + to_text(high);
  };
  if (ranges.size() > kMostListed) {
    return "in " + std::to_string(ranges.size()) + " ranges " +
           span(ranges.lows.front(), ranges.highs.back());
  }
  std::string text;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    text += (i == 0 ? "" : " or ") + span(ranges.lows[i], ranges.highs[i]);
  }
  return text;
}

std::string judgement_sentences(const std::string& subject, const std::string& predicate,
                                const Judgement& found, Basis basis) {
  std::string text = subject + " is " + predicate + ".";
  if (found.is_invalid()) return text;
  if (basis == Basis::no_model) return subject + " cannot be judged: the watch has no model yet.";
  if (!found.is_judged && found.reason == Reason::none) {
    return subject + " cannot be judged: there are too few values for the watch's level.";
  }
  if (found.ignores_given) text += " Too few rows have a similar given, so that was left aside.";
  if (basis == Basis::its_group) return text;
  return text + " The watch has no model for its group, so it was judged against the whole column.";
}

}  // namespace

std::string_view side_text(Side side) {
  if (side == Side::none) return "";
  if (side == Side::between) return "between";
  return side == Side::low ? "low" : "high";
}

std::string reason_text(const Judgement& found, const Rules& rules, Basis basis) {
  if (found.reason == Reason::none) return "no longer an outlier, but unchanged since its review";
  std::string text = predicate(found, rules.options);
  if (basis == Basis::whole_column && !found.is_invalid()) {
    text += " of the whole column, as its group is too small";
  }
  if (found.ignores_given) text += ", whatever the given, as too few rows have a similar one";
  return text;
}

std::string advice(Reading reading, const Judgement& found, const Usual& usual, const Rules& rules,
                   Basis basis) {
  std::string text =
      judgement_sentences(to_text(reading.value), predicate(found, rules.options), found, basis);
  if (usual.mpr50.size() > 0) {
    text += (usual.is_at_given ? " Given " + to_text(reading.given) + ", half" : " Half") +
            " of the values lie " + ranges_text(usual.mpr50) + ", and 95% " +
            ranges_text(usual.mpr95) + ".";
  }
  if (found.suggestion) text += " Did you mean " + to_text(*found.suggestion) + "?";
  return text;
}

std::string advice_without_figures(const Judgement& found, Basis basis) {
  std::string predicate = found.is_far() ? "far from the usual values" : "unusual";
  if (found.is_invalid()) predicate = "not valid";
  if (found.reason == Reason::none) predicate = "not an outlier";
  return judgement_sentences("The value", predicate, found, basis);
}

}  // namespace pdr
