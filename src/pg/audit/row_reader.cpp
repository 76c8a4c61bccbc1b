#include "pg/audit/row_reader.hpp"

#include <algorithm>
#include <cstring>

#include "core/audit/sampler.hpp"
#include "pg/runtime/query.hpp"

namespace pdr::pg {
namespace {

// After a byte for each rule, a tag has entries: the key's parts, the inexact columns, and the
// first column of each broken rule. An entry is its size, or this, and then its bytes.
constexpr std::uint32_t kNullEntry = UINT32_MAX;

template <class T>
std::string_view bytes_in(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

bool comes_as_texts(const CellType& type) {
  return type.column_type() == ColumnType::label || type.column_type() == ColumnType::text;
}

// As a field of a row is written.
std::string quoted(const std::string& text) {
  if (!text.empty() && text.find_first_of("\"\\(), \t\n\r\v\f") == std::string::npos) return text;
  std::string result = "\"";
  for (const char c : text) result.append(c == '"' || c == '\\' ? 2 : 1, c);
  return result + '"';
}

}  // namespace

RowReader::RowReader(RowLayout layout) : layout_(std::move(layout)) {
  for (Index column = 0; column < layout_.columns.size(); ++column) {
    const auto& field = layout_.columns[column];
    if (field && !field->type.is_exact()) inexact_.push_back({column, *field});
  }
}

void RowReader::append(Row row, Batch& batch) {
  Cells* cells = batch.columns.data();
  for (auto& field : layout_.columns) {
    if (field) {
      const bool is_null = row.is_null[field->place];
      const Datum datum = row.values[field->place];
      cells->is_null.push_back(is_null);
      if (comes_as_numbers(field->type.column_type())) {
        cells->numbers.push_back(is_null ? 0 : field->type.number(datum));
      } else {
        cells->texts.add(is_null ? "" : field->type.text(datum));
      }
    }
    ++cells;
  }
  ++batch.rows;
}

std::uint64_t RowReader::hash_of_cells(Row row) {
  constexpr std::uint64_t kNull = 0xFFF7'A3C1'5E9D'2B47;  // a NaN that no arithmetic gives
  RowHash hash;
  for (auto& field : layout_.columns) {
    if (!field) continue;
    const Datum datum = row.values[field->place];
    if (row.is_null[field->place]) {
      hash.add(kNull);
    } else if (!comes_as_numbers(field->type.column_type())) {
      hash.add(field->type.text(datum));
    } else {
      hash.add(field->type.is_by_value() ? datum
                                         : std::bit_cast<std::uint64_t>(field->type.number(datum)));
    }
  }
  return hash.value();
}

std::uint64_t RowReader::hash_of_key(Row row) {
  RowHash hash;
  for (RowField& part : layout_.key) {
    if (!row.is_null[part.place] && part.type.is_by_value() && !comes_as_texts(part.type)) {
      hash.add(row.values[part.place]);
    } else {
      packed_.clear();
      pack(row, part, false);
      hash.add(packed_);
    }
  }
  return hash.value();
}

void RowReader::pack(Row row, RowField& field, bool may_cut) {
  if (row.is_null[field.place]) {
    packed_.append(bytes_in(kNullEntry));
    return;
  }
  const Datum& datum = row.values[field.place];
  CellType& type = field.type;
  std::string detoasted;
  std::string_view bytes;
  if (comes_as_texts(type) && (may_cut || type.length() > 0)) {
    bytes = type.text(datum);
  } else if (type.is_by_value()) {
    bytes = bytes_in(datum);
  } else if (type.length() > 0) {
    bytes = {DatumGetPointer(datum), static_cast<std::size_t>(type.length())};
  } else {
    bytes = text_in(datum, detoasted);
    if (type.oid() == BPCHAROID) bytes = bytes.substr(0, bytes.find_last_not_of(' ') + 1);
  }
  packed_.append(bytes_in(static_cast<std::uint32_t>(bytes.size()))).append(bytes);
}

std::string_view RowReader::tag(Row row) {
  packed_.clear();
  for (const auto& rule : layout_.rules) {
    packed_ += static_cast<char>(!row.is_null[rule.place] && !DatumGetBool(row.values[rule.place]));
  }
  for (RowField& part : layout_.key) pack(row, part, layout_.key_is_whole_row);
  for (Inexact& inexact : inexact_) pack(row, inexact.field, true);
  for (std::size_t i = 0; i < layout_.rules.size(); ++i) {
    auto& first = layout_.rules[i].first_column;
    if (first && breaks(packed_, i)) pack(row, *first, true);
  }
  return packed_;
}

std::optional<std::string> RowReader::unpacked(std::string_view tag, std::size_t entry,
                                               const CellType& type) const {
  std::uint32_t size = 0;
  tag.remove_prefix(layout_.rules.size());
  for (std::size_t i = 0; i <= entry; ++i) {
    tag.remove_prefix(size == kNullEntry ? 0 : size);
    tag.remove_prefix(tag.copy(reinterpret_cast<char*>(&size), sizeof size));
  }
  if (size == kNullEntry) return std::nullopt;
  if (comes_as_texts(type)) return std::string(tag.substr(0, size));

  // Aligned, and with room for a header.
  Vector<Datum> value(size / sizeof(Datum) + 2);
  const bool has_header = type.length() < 0;
  tag.copy(reinterpret_cast<char*>(value.data()) + (has_header ? VARHDRSZ : 0), size);
  if (has_header) SET_VARSIZE(value.data(), VARHDRSZ + size);
  return type.print_datum(type.is_by_value() ? value[0] : PointerGetDatum(value.data()));
}

std::optional<std::string> RowReader::key_in(std::string_view tag) const {
  const auto& parts = layout_.key;
  if (!layout_.key_is_whole_row && parts.size() <= 1) {
    return parts.empty() ? std::nullopt : unpacked(tag, 0, parts[0].type);
  }
  std::string key = "(";
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) key += ',';
    const auto part = unpacked(tag, i, parts[i].type);
    if (part) key += quoted(parts[i].type.oid() == BOOLOID ? part->substr(0, 1) : *part);
  }
  return key + ')';
}

std::optional<std::string> RowReader::value_in(std::string_view tag, const Batch& batch, Index row,
                                               Index column) const {
  const Cells& cells = batch.columns[column];
  const auto& field = layout_.columns[column];
  if (!field || cells.is_null[row] != 0) return std::nullopt;
  if (comes_as_texts(field->type)) return std::string(cells.texts[row]);
  if (field->type.is_exact()) return field->type.print(cells.numbers[row]);
  const auto entry = std::ranges::find(inexact_, column, &Inexact::column) - inexact_.begin();
  return unpacked(tag, layout_.key.size() + entry, field->type);
}

std::optional<std::string> RowReader::first_value_in(std::string_view tag, std::size_t rule) const {
  const auto& first = layout_.rules[rule].first_column;
  if (!first) return std::nullopt;
  std::size_t entry = layout_.key.size() + inexact_.size();
  for (std::size_t i = 0; i < rule; ++i) entry += layout_.rules[i].first_column && breaks(tag, i);
  return unpacked(tag, entry, first->type);
}

void clear(Batch& batch) {
  batch.rows = 0;
  for (Cells& cells : batch.columns) {
    cells.numbers.clear();
    cells.texts.clear();
    cells.is_null.clear();
  }
}

}  // namespace pdr::pg
