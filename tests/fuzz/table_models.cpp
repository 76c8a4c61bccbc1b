// The reader of pdr_table_model. Any bytes must be refused with an Error, or give a model that
// writes back as itself, and that can judge and describe any rows.
#include <cmath>
#include <limits>

#include "core/audit/auditor.hpp"
#include "fuzz/target.hpp"

namespace pdr::fuzz {
namespace {

using Limits = std::numeric_limits<double>;

// Rows with slips, placeholders, NULLs and relations between the columns.
double number_at(std::size_t row, std::size_t column) {
  const double noise = static_cast<double>(row * row * (column + 3) % 97) / 50;
  if (row % 61 == column) return -999;
  if (row % 131 == column) return 1000 * (noise + 1);
  return 10 + static_cast<double>(row * 37 % 101 * (column + 1) + 40 * (row % 3)) + noise;
}

std::string text_at(std::size_t row, std::string_view name) {
  if (row % 149 == 5) return "North ";
  if (name == "amount") return to_text(number_at(row, 1)) + " kg";
  if (name == "day") return "2020-0" + std::to_string(1 + row % 9) + "-1" + std::to_string(row % 7);
  return std::array{"north", "south", "west"}[row % 3];
}

Batch rows_for(std::span<const ColumnSpec> specs, std::size_t rows, bool with_extremes) {
  constexpr std::array kExtremes = {Limits::quiet_NaN(),  Limits::infinity(), Limits::lowest(),
                                    Limits::denorm_min(), Limits::max(),      0.0};
  Batch batch{rows, Vector<Cells>(specs.size())};
  for (std::size_t column = 0; column < specs.size(); ++column) {
    Cells& cells = batch.columns[column];
    for (std::size_t row = 0; row < rows && specs[column].type != ColumnType::skipped; ++row) {
      const bool is_null = (row + column) % 23 == 0;
      const std::size_t extreme = with_extremes ? (row + 5 * column) % 17 : kExtremes.size();
      cells.is_null.push_back(is_null);
      if (!comes_as_numbers(specs[column].type)) {
        cells.texts.add(is_null || extreme == 0 ? "" : text_at(row, specs[column].name));
      } else {
        cells.numbers.push_back(extreme < kExtremes.size() ? kExtremes[extreme]
                                                           : number_at(row, column));
      }
    }
  }
  return batch;
}

void read_model(std::string_view bytes) {
  TableModel model(bytes);
  const Vector<char> written = model.bytes();
  require(TableModel({written.data(), written.size()}).bytes() == written);

  const std::size_t columns = model.specs().size();
  const Printer print = [&](Index column, double value) {
    require(column < columns);
    return to_text(value);
  };
  const auto check = [&](Index column, double score, const Description& description) {
    require(column < columns && score >= 0 && score <= kCertainScore);
    for (const Index other : description.because) require(other < columns);
  };
  for (Index column = 0; column < columns; ++column) {
    for (const Index other : model.summary(column).predictors) require(other < columns);
  }
  for (const ColumnFinding& found : model.column_findings(print)) {
    check(found.column, found.score, found.description);
  }

  const Batch batch = rows_for(model.specs(), 18, true);
  Auditor auditor(model);
  for (const double floor : {0.0, model.likely_score()}) {
    for (const Finding& found : auditor.judge(batch, floor)) {
      require(found.row < batch.rows && model.reads(found.column));
      check(found.column, found.score, auditor.describe(found, print));
    }
  }
  for (Index column = 0; column < columns; ++column) {
    if (!model.reads(column)) continue;
    const Finding cell = auditor.finding_at(0, column);
    check(cell.column, cell.score, auditor.describe(cell, print));
  }
}

ColumnSpec spec_of(const char* name, ColumnType type, const char* options = "") {
  ColumnSpec spec;
  spec.name = name;
  spec.type = type;
  spec.options = options;
  return spec;
}

}  // namespace

void try_input(std::string_view input) {
  refusing_allowed([&] { read_model(with_header(kTableModelKind, input)); });
}

std::vector<std::string> seeds() {
  using enum ColumnType;
  std::vector<std::string> seeds;
  for (const Vector<ColumnSpec>& specs : std::initializer_list<Vector<ColumnSpec>>{
           {spec_of("x", number, "lower_limit=0"), spec_of("id", skipped)},
           {spec_of("x", number), spec_of("seen", date), spec_of("side", label)},
           {spec_of("amount", text), spec_of("day", text), spec_of("side", text)},
           {spec_of("angle", number, "period=360"), spec_of("side", text),
            spec_of("zone", text)}}) {
    const Vector<char> bytes =
        TableModel(specs, rows_for(specs, 900, false), 900, {"note"}).bytes();
    seeds.emplace_back(bytes.begin() + kHeaderSize, bytes.end());
  }
  return seeds;
}

}  // namespace pdr::fuzz
