// A table as the audit takes it: what each column is, and rows in batches.
#pragma once

#include <bit>
#include <cstdint>

#include "core/base/host_string.hpp"
#include "core/density/options.hpp"
#include "core/tally/texts.hpp"

namespace pdr {

constexpr std::size_t kMostColumns = 400;
// An audit learns from at most this many rows.
constexpr std::size_t kMostSampleRows = 65536;

// The first five come as numbers, and the next two as texts.
enum class ColumnType : std::uint8_t {
  number,
  date,       // in days from 2000-01-01
  timestamp,  // in seconds from its midnight
  time,       // in seconds from midnight
  interval,   // in seconds
  label,      // one of a fixed set, such as a boolean or an enum, and so never misspelt
  text,       // which may hold numbers, dates, categories or free text
  skipped,    // it has no cells
  kCount,
};

inline bool comes_as_numbers(ColumnType type) { return type < ColumnType::label; }

struct ColumnSpec {
  HostString name;  // or the expression
  ColumnType type = ColumnType::skipped;
  HostString type_name;  // the host's, by which it prints a value
  HostString why_skipped;
  bool was_named = false;  // the user asked for it, so it is audited even if it looks like an id
  HostString options;      // as text; its limits, scale and period count
  Vector<double> missing;  // declared placeholders
  Vector<HostString> missing_texts;

  void members(auto& archive) {
    archive(name, type, type_name, why_skipped, was_named, options, missing, missing_texts);
  }
};

// One column of a batch. Each row has a number or a text, as the column's type says.
struct Cells {
  Vector<double> numbers;  // any number in a NULL row
  Texts texts;             // empty in a NULL row
  Vector<std::uint8_t> is_null;
};

struct Batch {
  std::size_t rows = 0;
  Vector<Cells> columns;
};

}  // namespace pdr
