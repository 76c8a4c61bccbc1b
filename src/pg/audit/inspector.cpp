#include "pg/audit/inspector.hpp"

#include <algorithm>

#include "core/audit/sampler.hpp"

namespace pdr::pg {
namespace {

std::string printed(const TableModel& model, Index column, double value) {
  return CellType::named(model.specs()[column].type_name).print(value);
}

Listing listing_of(const TableModel& model, Index column, double score, Kind kind,
                   Description description) {
  Listing listing;
  listing.column_name = model.specs()[column].name;
  listing.score = score;
  listing.likely_error = score >= model.likely_score();
  listing.kind = kind;
  listing.expected = std::move(description.expected);
  // A text that was cut is no value to write back.
  if (description.suggestion.size() <= kLongestText) listing.suggestion = description.suggestion;
  for (const Index other : description.because) {
    listing.because.emplace_back(model.specs()[other].name);
  }
  listing.message = std::move(description.message);
  return listing;
}

}  // namespace

void Inspector::inspect(double floor, const Visitor& visit) {
  const std::span<const Finding> findings = auditor_.judge(batch_, floor);
  const std::size_t rules = reader_.layout().rules.size();
  std::vector<Suspect> suspects;
  auto next = findings.begin();
  for (Index row = 0; row < batch_.rows; ++row) {
    suspects.clear();
    for (; next != findings.end() && next->row == row; ++next) {
      suspects.push_back({row, model_.specs()[next->column].name, *next, {}});
    }
    for (std::size_t rule = 0; rule < rules; ++rule) {
      if (RowReader::breaks(tags_[row], rule)) blame(row, rule, suspects);
    }
    if (suspects.empty() && floor > 0) continue;
    poll();
    visit(row, suspects);
  }
}

// Between equals, the column that the rule names first.
void Inspector::blame(Index row, std::size_t rule, std::vector<Suspect>& suspects) {
  const Vector<HostString>& names = reader_.layout().rules[rule].rule.columns;
  const auto specs = model_.specs();
  Suspect worst{row, names.empty() ? "" : std::string_view(names[0]), std::nullopt, {}};
  for (const HostString& name : names) {
    const auto column =
        static_cast<Index>(std::ranges::find(specs, name, &ColumnSpec::name) - specs.begin());
    if (column == specs.size() || !model_.reads(column)) continue;
    const Finding cell = auditor_.finding_at(row, column);
    if (!worst.cell || cell.score > worst.cell->score) worst = {row, name, cell, {}};
  }
  auto same = std::ranges::find(suspects, worst.column_name, &Suspect::column_name);
  if (same == suspects.end()) same = suspects.insert(same, worst);
  same->rules.push_back(rule);
}

std::uint64_t Inspector::hash_of(Index row) const {
  RowHash hash;
  for (Index column = 0; column < batch_.columns.size(); ++column) {
    if (!model_.reads(column)) continue;
    const Cells& cells = batch_.columns[column];
    hash.add(cells.is_null[row]);
    if (cells.numbers.empty()) {
      hash.add(cells.texts[row]);
    } else {
      hash.add(std::bit_cast<std::uint64_t>(cells.numbers[row]));
    }
  }
  return hash.value();
}

Listing Inspector::describe(const Suspect& suspect) {
  const std::string_view tag = tags_[suspect.row];
  Listing listing;
  if (suspect.cell) {
    const Finding& cell = *suspect.cell;
    // The row's own values are shown as they are, even where a double holds less of them.
    const Printer print = [&](Index column, double value) {
      const Cells& cells = batch_.columns[column];
      const bool is_own = !cells.numbers.empty() && cells.numbers[cell.row] == value;
      const auto own = is_own ? reader_.value_in(tag, batch_, cell.row, column) : std::nullopt;
      return own && own->size() <= kLongestText ? *own : printed(model_, column, value);
    };
    listing =
        listing_of(model_, cell.column, cell.score, cell.kind, auditor_.describe(cell, print));
    listing.value = reader_.value_in(tag, batch_, cell.row, cell.column);
  } else {
    listing.column_name = suspect.column_name;
    listing.value = reader_.first_value_in(tag, suspect.rules[0]);
  }
  if (!suspect.rules.empty()) add_rules(suspect, listing);
  return listing;
}

// What the core says of the cell stays only if it would have been listed anyway.
void Inspector::add_rules(const Suspect& suspect, Listing& listing) const {
  std::string message =
      suspect.rules.size() == 1 ? "The row breaks the rule " : "The row breaks the rules ";
  if (!listing.likely_error) listing.because.clear();
  for (const std::size_t i : suspect.rules) {
    const Rule& rule = reader_.layout().rules[i].rule;
    message.append(i == suspect.rules[0] ? "\"" : " and \"").append(rule.text).append("\"");
    for (const std::string_view name : rule.columns) {
      if (name != suspect.column_name && std::ranges::count(listing.because, name) == 0) {
        listing.because.emplace_back(name);
      }
    }
  }
  if (listing.likely_error) {
    listing.message = message + ": " + listing.message;
  } else {
    listing.message =
        message + (listing.value ? ": " + listing.column_name + " is " + *listing.value : "") + '.';
  }
  listing.score = kCertainScore;
  listing.likely_error = true;
  listing.kind = Kind::rule;
}

std::vector<Listing> column_listings(const TableModel& model) {
  const Printer print = [&](Index column, double value) { return printed(model, column, value); };
  std::vector<Listing> listings;
  for (const auto& [column, score, kind, description] : model.column_findings(print)) {
    listings.push_back(listing_of(model, column, score, kind, description));
  }
  return listings;
}

}  // namespace pdr::pg
