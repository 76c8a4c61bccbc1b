#include "core/audit/wording.hpp"

#include "core/base/math.hpp"
#include "core/base/text.hpp"

namespace pdr {
namespace {

using Flaw = Frame::Flaw;
using Role = ColumnModel::Role;

// "a", "a and b", or "a, b and c".
std::string listed(const std::vector<std::string>& items, std::string_view last_word) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text.append(i + 1 < items.size() ? ", " : last_word);
    text += items[i];
  }
  return text;
}

int magnitude_of(double x) {
  return static_cast<int>(std::floor(std::clamp(decades_in(std::abs(x)), -300.0, 300.0)));
}

double to_two_digits(double x) { return rounded_to(x, 1 - magnitude_of(x)); }

// Writes the values of one column.
class Writer {
 public:
  Writer(const TableModel& model, Index column, const Printer& print)
      : model_(model.columns()[column]), column_(column), print_(print) {}

  [[nodiscard]] std::string value(double x) const {
    return model_.reading ? model_.reading->print(x) : print_(column_, x);
  }

  // With no more digits than the column has, or than a span of this width deserves.
  [[nodiscard]] std::string roughly(double x, double width) const {
    if (model_.type == ColumnType::number) {
      return value(rounded_to(x, std::min<int>(model_.decimals, 1 - magnitude_of(width))));
    }
    double unit = 1;
    for (const double seconds : {60.0, 3600.0, 86400.0}) {
      if (model_.type != ColumnType::date && 12 * seconds <= width) unit = seconds;
    }
    return value(width < 12 && model_.type != ColumnType::date
                     ? rounded_to(x, std::min<int>(model_.decimals, 6))
                     : std::round(x / unit) * unit);
  }

  [[nodiscard]] std::string spans(std::span<const Span> all) const {
    constexpr std::size_t kMostListed = 3;
    const Span whole{all.empty() ? 0 : all.front().low, all.empty() ? 0 : all.back().high};
    std::vector<std::string> parts;
    for (const Span& span : all.size() > kMostListed ? std::span(&whole, 1) : all) {
      const auto within_limits = [&](double x) {
        return std::min(std::max(x, model_.valid.low), model_.valid.high);
      };
      const std::string low = roughly(within_limits(span.low), span.high - span.low);
      const std::string high = roughly(within_limits(span.high), span.high - span.low);
      parts.push_back(low == high ? low : std::string(low).append(" to ").append(high));
    }
    return listed(parts, " or ");
  }

 private:
  const ColumnModel& model_;
  Index column_;
  const Printer& print_;
};

class CellWording {
 public:
  CellWording(const TableModel& model, const Batch& batch, const Frame& frame,
              const Assessment& found, const Printer& print)
      : model_(model),
        batch_(batch),
        frame_(frame),
        found_(found),
        print_(print),
        row_(found.finding.row),
        index_(found.finding.column),
        column_(model.columns()[index_]),
        writer_(model, index_, print) {}

  Description describe() {
    const Flaw flaw = frame_.column(index_).flaws[row_];
    if (flaw == Flaw::none && column_.category) {
      return column_.category->describe(model_.context_of(index_), frame_.inputs().levels, row_,
                                        found_.opinion, [this](Index c) { return text_of(c); });
    }
    said_.message = name_of(index_) + " is " + (flaw == Flaw::null ? "NULL" : shown(index_));
    const bool given_row = column_.predictor && (flaw != Flaw::none || found_.rests_on_row);
    if (column_.role == Role::number) {
      said_.expected = writer_.spans(expectation_of(model_, frame_, row_, index_, given_row).usual);
    }
    if (flaw == Flaw::none) {
      describe_number(given_row);
    } else {
      describe_flaw(flaw);
    }
    if (!said_.suggestion.empty()) said_.message += " Did you mean " + said_.suggestion + "?";
    return said_;
  }

 private:
  [[nodiscard]] std::string name_of(Index column) const {
    return std::string(model_.specs()[column].name);
  }

  [[nodiscard]] std::string text_of(Index column) const {
    const Cells& cells = batch_.columns[column];
    if (cells.is_null[row_] != 0) return "NULL";
    if (!comes_as_numbers(model_.specs()[column].type)) return std::string(cells.texts[row_]);
    return print_(column, cells.numbers[row_]);
  }

  [[nodiscard]] std::string shown(Index column) const {
    const bool is_text = model_.specs()[column].type == ColumnType::text &&
                         (model_.columns()[column].role == Role::category ||
                          frame_.column(column).flaws[row_] != Flaw::none);
    return is_text ? '"' + text_of(column) + '"' : text_of(column);
  }

  void describe_flaw(Flaw flaw) {
    const Cells& cells = batch_.columns[index_];
    std::string& message = said_.message;
    if (flaw == Flaw::null || flaw == Flaw::blank) message += ", but nearly every row has a value.";
    if (flaw == Flaw::declared) message += ", which is declared as a placeholder.";
    if (flaw == Flaw::not_finite) message += ", which is not a finite value.";
    if (flaw == Flaw::unreadable)
      message += ", but the column holds " + reading_in_words(column_) + ".";
    if (flaw != Flaw::beyond_limit) return;
    const double x = column_.reading ? column_.reading->parse(cells.texts[row_]).value_or(0)
                                     : cells.numbers[row_];
    if (x > column_.valid.high) {
      message += ", which is above the upper limit of " + writer_.value(column_.valid.high) + ".";
    } else if (column_.valid.low == std::numeric_limits<double>::denorm_min()) {
      message += ", which is not above 0, as the log scale needs.";
    } else {
      message += ", which is below the lower limit of " + writer_.value(column_.valid.low) + ".";
    }
    const auto repair =
        find_repair(x, expectation_of(model_, frame_, row_, index_, column_.predictor.has_value()));
    if (repair && column_.valid.holds(repair->value))
      said_.suggestion = writer_.value(repair->value);
  }

  void describe_number(bool given_row) {
    const Blame::Share& share = found_.share;
    if (found_.suggestion) said_.suggestion = writer_.value(*found_.suggestion);
    if (share.swapped_with != Blame::kNobody) {
      said_.because = {share.swapped_with};
      said_.expected = writer_.spans(expectation_of(model_, frame_, row_, index_, false).usual);
      said_.message += " and " + name_of(share.swapped_with) + " is " + shown(share.swapped_with) +
                       ", but the row is ordinary with the two exchanged.";
      return;
    }
    const bool is_usual = found_.finding.score <= Expectation::kUsual;
    said_.message += is_usual ? ", and " : ", but ";
    if (given_row && column_.predictor) {
      said_.because = main_predictors(*column_.predictor, 3);
      std::vector<std::string> traits;
      for (const Index other : said_.because) traits.push_back(trait_of(other));
      said_.message += "rows with " + listed(traits, " and ") + " have " + said_.expected;
    } else {
      said_.message += "most rows have " + said_.expected;
    }
    if (found_.finding.kind == Kind::placeholder)
      said_.message += ", so it may stand for a missing value";
    if (share.rival != Blame::kNobody) {
      said_.message +=
          "; or else " + name_of(share.rival) + " is wrong, which would explain it as well";
      if (std::ranges::count(said_.because, share.rival) == 0) said_.because.push_back(share.rival);
    }
    said_.message += ".";
  }

  [[nodiscard]] std::string trait_of(Index other) const {
    if (frame_.column(other).flaws[row_] != Flaw::none) return "no " + name_of(other);
    const bool is_exact = model_.columns()[other].role == Role::category;
    return name_of(other) + (is_exact ? " " : " near ") + shown(other);
  }

  const TableModel& model_;
  const Batch& batch_;
  const Frame& frame_;
  const Assessment& found_;
  const Printer& print_;
  Index row_;
  Index index_;
  const ColumnModel& column_;
  Writer writer_;
  Description said_;
};

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr std::array<std::string_view, static_cast<std::size_t>(Kind::kCount)> kNames = {
      "rule",    "invalid",      "placeholder", "unit",   "swap",
      "extreme", "inconsistent", "spelling",    "missing"};
  return kNames[static_cast<std::size_t>(kind)];
}

Description describe_cell(const TableModel& model, const Batch& batch, const Frame& frame,
                          const Assessment& found, const Printer& print) {
  return CellWording(model, batch, frame, found, print).describe();
}

ColumnFinding describe_doubt(const TableModel& model, Index index, const ColumnLaw::Doubt& doubt,
                             const Printer& print) {
  const ColumnModel& column = model.columns()[index];
  const Writer writer(model, index, print);
  ColumnFinding finding{index, model.likely_score(), Kind::extreme, {}};
  Description& said = finding.description;
  said.expected = writer.spans(column.law.spans_within(Expectation::kUsual));
  said.message = to_text(to_two_digits(100 * doubt.share)) + "% of the values of " +
                 std::string(model.specs()[index].name);
  const double fold = doubt.median / column.law.median();
  if (doubt.median == 0 && doubt.values.low == doubt.values.high) {
    finding.kind = Kind::placeholder;
    said.message += " are " + writer.value(0) +
                    ", which may stand for a missing value, as most others are " + said.expected +
                    ".";
  } else if (column.law.sign() != 0 && (fold >= 3 || (fold > 0 && fold <= 1 / 3.0))) {
    const double times = std::max(fold, 1 / fold);
    const double power = math::pow(10, std::round(math::log10(times)));
    const bool is_power = std::max(times / power, power / times) < 1.25;
    if (is_power) finding.kind = Kind::unit;
    said.message += " lie about " + to_text(is_power ? power : to_two_digits(times)) + " times " +
                    (fold > 1 ? "above" : "below") + " the rest, which are mostly " +
                    said.expected + ".";
  } else {
    said.message += " lie near " +
                    writer.roughly(doubt.median, doubt.values.high - doubt.values.low) +
                    ", far from the rest, which are mostly " + said.expected + ".";
  }
  return finding;
}

std::string reading_in_words(const ColumnModel& column) {
  if (column.reading) return column.reading->description();
  constexpr std::array<std::string_view, 5> kWords = {"numbers", "dates", "timestamps", "times",
                                                      "intervals"};
  return column.wraps ? "angles" : std::string(kWords[static_cast<std::size_t>(column.type)]);
}

std::vector<Index> main_predictors(const Predictor& predictor, std::size_t most) {
  const Vector<Reliance> reliances = predictor.reliances();
  std::vector<Index> columns;
  for (const auto [column, size] : reliances) {
    if (columns.size() == most || size < reliances[0].size / static_cast<float>(3 * most)) break;
    columns.push_back(column);
  }
  return columns;
}

}  // namespace pdr
