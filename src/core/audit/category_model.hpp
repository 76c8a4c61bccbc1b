#pragma once

#include "core/audit/dependency.hpp"
#include "core/audit/finding.hpp"
#include "core/audit/oddity.hpp"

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
    Index like = kNewLevel;     // the level that the cell is compared with, if any
    Ground ground = Ground::rarity;
  };

  CategoryModel() = default;
  // `table_rows` counts the rows that the sample was drawn from.
  CategoryModel(const Context& context, const LevelTable& sample, double table_rows);

  // The columns that determine this one, and the share of its uncertainty that they remove.
  [[nodiscard]] Vector<Index> predictors() const;
  [[nodiscard]] double explained() const;
  // The columns whose levels judge() reads: those, and the ones that settle the blame.
  [[nodiscard]] Vector<Index> inputs() const;

  // Of a cell that is not NULL. It may remember things about new texts, in bounded memory.
  Opinion judge(const Context& context, const LevelTable& batch, Index row, std::string_view text);

  // text_of(column) gives another cell of the row as the user sees it.
  [[nodiscard]] Description describe(const Context& context, const LevelTable& batch, Index row,
                                     const Opinion& opinion,
                                     const std::function<std::string(Index)>& text_of) const;

  void members(auto& archive) { archive(table_rows_, oddities_, determinants_, dependants_); }
  void check(const Context& context) const;

 private:
  struct Determinant {
    Dependency dependency;
    Vector<Dependency> witnesses;  // the determinant's own dependants, which tell if it is wrong

    void members(auto& archive) { archive(dependency, witnesses); }
  };

  [[nodiscard]] double fit_of(Index meant, const LevelTable& batch, Index row) const;
  [[nodiscard]] Opinion in_context(const Context& context, const LevelTable& batch, Index row,
                                   std::string_view text, Opinion alone) const;
  [[nodiscard]] Opinion objection(const Context& context, const Determinant& determinant,
                                  const LevelTable& batch, Index row, std::string_view text) const;
  [[nodiscard]] const Dependency::Group* group_behind(const Opinion& opinion,
                                                      const LevelTable& batch, Index row) const;

  double table_rows_ = 0;
  Oddities oddities_;
  Vector<Determinant> determinants_;
  Vector<Dependency> dependants_;
};

}  // namespace pdr
