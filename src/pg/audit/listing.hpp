// A finding as SQL shows it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/audit/finding.hpp"
#include "pg/runtime/results.hpp"

namespace pdr::pg {

// The type pdr_audit_finding, less its priority. An empty string stands for NULL.
struct Listing {
  std::optional<std::string> key;
  std::string column_name;
  std::optional<std::string> value;
  double score = 0;
  bool likely_error = false;
  Kind kind = Kind::rule;
  std::string expected;
  std::string suggestion;
  std::vector<std::string> because;
  std::string message;
};

// A model may hold any bytes, so these replace whatever the database's encoding does not allow.
Field checked_text(std::string_view text);
Field checked_texts(const std::vector<std::string>& texts);

inline Field text_or_null(const std::optional<std::string>& text) {
  return text ? checked_text(*text) : Field();
}
inline Field nonempty_text(std::string_view text) {
  return text.empty() ? Field() : checked_text(text);
}

template <class Table>
void add_listing(Table& table, Field priority, const Listing& listing) {
  table.add({priority, text_or_null(listing.key), nonempty_text(listing.column_name),
             text_or_null(listing.value), float_field(listing.score),
             field(BoolGetDatum(listing.likely_error)), text_field(name_of(listing.kind)),
             nonempty_text(listing.expected), nonempty_text(listing.suggestion),
             checked_texts(listing.because), nonempty_text(listing.message)});
}

}  // namespace pdr::pg
