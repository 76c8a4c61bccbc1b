// What an audit learns from a sample of a table, and judges any of its rows by.
//
// A number is judged alone by its ColumnLaw, and given its row by a Predictor. A category is judged
// by a CategoryModel. An Auditor puts their opinions together.
#pragma once

#include <vector>

#include "core/audit/column_model.hpp"

namespace pdr {

constexpr char kTableModelKind = 'T';

struct ColumnSummary {
  std::string read_as;
  std::string why_skipped;
  std::vector<Index> predictors;
  std::optional<double> explained;
};

// About a whole column.
struct ColumnFinding {
  Index column;
  double score;
  Kind kind;
  Description description;
};

class TableModel {
 public:
  static constexpr char kKind = kTableModelKind;

  // The sample has at most kMostSampleRows rows, in a random order that follows from their
  // content. `host_notes` is whatever else the host wants stored, such as the key and the rules.
  TableModel(Vector<ColumnSpec> specs, const Batch& sample, double table_rows,
             Vector<HostString> host_notes);
  // Throws unless the bytes are a whole, consistent model.
  explicit TableModel(std::string_view bytes);
  [[nodiscard]] Vector<char> bytes() const;

  [[nodiscard]] std::span<const ColumnSpec> specs() const { return specs_; }
  [[nodiscard]] std::span<const HostString> host_notes() const { return host_notes_; }
  [[nodiscard]] double table_rows() const { return table_rows_; }
  // A finding with at least this score is a likely error.
  [[nodiscard]] double likely_score() const { return likely_score_; }
  // If not, the column's Cells may be left empty.
  [[nodiscard]] bool reads(Index column) const {
    return columns_[column].role != ColumnModel::Role::skipped;
  }

  [[nodiscard]] ColumnSummary summary(Index index) const;
  [[nodiscard]] std::vector<ColumnFinding> column_findings(const Printer& print) const;

  [[nodiscard]] std::span<const ColumnModel> columns() const { return columns_; }
  [[nodiscard]] std::span<const Levels> levels() const { return levels_; }
  [[nodiscard]] CategoryModel::Context context_of(Index column) const {
    return {column, specs_, levels_};
  }
  CategoryModel& category_of(Index column) { return *columns_[column].category; }  // NOLINT

  void members(auto& archive) {
    archive(specs_, host_notes_, table_rows_, likely_score_, columns_, levels_);
  }

 private:
  class Learner;

  void check() const;
  void apply_settings(Index column);
  void mark_inputs();

  Vector<ColumnSpec> specs_;
  Vector<HostString> host_notes_;
  double table_rows_ = 0;
  double likely_score_ = 0;
  Vector<ColumnModel> columns_;
  Vector<Levels> levels_;
};

}  // namespace pdr
