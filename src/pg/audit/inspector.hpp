// Joins the core's findings with the rules that a row breaks, and puts them in the user's terms.
#pragma once

#include <functional>
#include <vector>

#include "core/audit/auditor.hpp"
#include "pg/audit/listing.hpp"
#include "pg/audit/row_reader.hpp"

namespace pdr::pg {

// A finding that is not yet in words. Each cell has at most one.
struct Suspect {
  Index row;
  std::string_view column_name;    // empty for a rule that uses no column
  std::optional<Finding> cell;     // the core's opinion, unless it reads none of a rule's columns
  std::vector<std::size_t> rules;  // that it is blamed for breaking

  [[nodiscard]] double score() const { return rules.empty() ? cell->score : kCertainScore; }
  [[nodiscard]] Index column() const { return cell ? cell->column : kMostColumns + rules[0]; }
};

// Whether one finding of a row is listed before another.
inline bool is_worse(const Suspect& a, const Suspect& b) {
  return a.score() != b.score() ? a.score() > b.score() : a.column() < b.column();
}

class Inspector {
 public:
  using Visitor = std::function<void(Index row, std::span<Suspect> suspects)>;

  Inspector(TableModel& model, Auditor& auditor, const RowReader& reader, const Batch& batch,
            const Texts& tags)
      : model_(model), auditor_(auditor), reader_(reader), batch_(batch), tags_(tags) {}

  // Visits each row that has findings with at least this score, or with a floor of 0, every row.
  void inspect(double floor, const Visitor& visit);

  [[nodiscard]] bool is_likely(double score) const { return score >= model_.likely_score(); }
  [[nodiscard]] std::optional<std::string> key_of(Index row) const {
    return reader_.key_in(tags_[row]);
  }
  // Of the cells that the model reads.
  [[nodiscard]] std::uint64_t hash_of(Index row) const;

  // All but the key.
  Listing describe(const Suspect& suspect);

 private:
  void blame(Index row, std::size_t rule, std::vector<Suspect>& suspects);
  void add_rules(const Suspect& suspect, Listing& listing) const;

  TableModel& model_;
  Auditor& auditor_;
  const RowReader& reader_;
  const Batch& batch_;
  const Texts& tags_;  // by row
};

// The findings about whole columns, by column.
std::vector<Listing> column_listings(const TableModel& model);

}  // namespace pdr::pg
