#pragma once

#include "core/audit/finding.hpp"
#include "core/audit/levels.hpp"

namespace pdr {

// Judges the cells of a column of categories, alone and given the columns that determine it.
class CategoryModel {
 public:
  // What the model is used with, but does not hold.
  struct Context {
    Index column;
    std::span<const ColumnSpec> specs;  // of all columns
    std::span<const Levels> levels;     // the same
  };

  struct Opinion {
    double score = 0;
    Kind kind = Kind::extreme;
    Index meant = kNewLevel;    // the level to suggest, if there is evidence for one
    Index because = kNewLevel;  // the column that the opinion rests on, if any
  };

  CategoryModel() = default;
  // `table_rows` counts the rows that the sample was drawn from.
  CategoryModel(const Context& context, const LevelTable& sample, double table_rows);

  // The columns that determine this one, and the share of its uncertainty that they remove.
  [[nodiscard]] Vector<Index> predictors() const;
  [[nodiscard]] double explained() const;

  // Of a cell that is not NULL. It may remember things about new texts, in bounded memory.
  Opinion judge(const Context& context, const LevelTable& batch, Index row, std::string_view text);

  // text_of(column) gives another cell of the row as the user sees it.
  [[nodiscard]] Description describe(const Context& context, const LevelTable& batch, Index row,
                                     const Opinion& opinion,
                                     const std::function<std::string(Index)>& text_of) const;

  void members(auto& archive) { archive(); }
  void check(const Context& context) const;
};

}  // namespace pdr
