// A cell is judged alone, and then by the dependencies that its column takes part in. A broken
// dependency shows only that one of two cells is wrong, so other columns settle the blame: a cell
// that another determinant bears out is sound, and a determinant that two of its dependants
// contradict is wrong itself. A misspelt determinant has no group, and so accuses nothing.
#include "core/audit/category_model.hpp"

#include "core/audit/dependency_search.hpp"
#include "core/base/text.hpp"

namespace pdr {
namespace {

Kind kind_of(Ground ground, std::string_view text) {
  switch (ground) {
    case Ground::rarity:
    case Ground::stranger:
      return Kind::extreme;
    case Ground::nothing:
      return trimmed(text).empty() ? Kind::missing : Kind::placeholder;
    case Ground::variant:
    case Ground::lower_case:
    case Ground::shape:
      return Kind::spelling;
    default:
      return Kind::inconsistent;
  }
}

// Whether at least two of a column's dependants contradict it.
bool contradict(std::span<const Dependency> dependants, const LevelTable& batch, Index row) {
  const auto is_crossed = [&](const Dependency& each) { return each.is_crossed(batch, row); };
  return dependants.size() >= 2 && std::ranges::count_if(dependants, is_crossed) >= 2;
}

}  // namespace

CategoryModel::CategoryModel(const Context& context, const LevelTable& sample, double table_rows)
    : table_rows_(table_rows),
      oddities_(context.specs[context.column], context.levels[context.column], table_rows) {
  DependencySearch search(sample, context.levels);
  for (Dependency& dependency : search.determinants_of(context.column)) {
    Vector<Dependency> witnesses = search.dependants_of(dependency.determinant());
    determinants_.push_back({std::move(dependency), std::move(witnesses)});
  }
  dependants_ = search.dependants_of(context.column);
}

Vector<Index> CategoryModel::predictors() const {
  Vector<Index> columns;
  for (const Determinant& each : determinants_) columns.push_back(each.dependency.determinant());
  return columns;
}

Vector<Index> CategoryModel::inputs() const {
  Vector<Index> columns = predictors();
  for (const Determinant& each : determinants_) {
    for (const Dependency& witness : each.witnesses) columns.push_back(witness.dependant());
  }
  for (const Dependency& each : dependants_) columns.push_back(each.dependant());
  return columns;
}

double CategoryModel::explained() const {
  return determinants_.empty() ? 0 : determinants_[0].dependency.explained();
}

CategoryModel::Opinion CategoryModel::judge(const Context& context, const LevelTable& batch,
                                            Index row, std::string_view text) {
  const Index level = batch[context.column][row];
  const Oddity oddity = oddities_.of(context.levels[context.column], level, text);
  bool is_disputed = oddity.ground != Ground::rarity || contradict(dependants_, batch, row);
  for (const Determinant& determinant : determinants_) {
    const Dependency::Group* group = determinant.dependency.group_of(batch, row);
    is_disputed |= group != nullptr && group->usual != level;
  }
  if (!is_disputed) return {.score = oddity.score};

  const double probable = Suspicion{kOddsToSuggest}.score(table_rows_);
  const double score =
      std::max(0.0, oddity.score + (oddity.is_typo ? fit_of(oddity.like, batch, row) : 0));
  Opinion opinion =
      in_context(context, batch, row, text,
                 {.score = score,
                  .kind = kind_of(oddity.ground, text),
                  .meant = oddity.is_clear && score >= probable ? oddity.like : kNewLevel,
                  .like = oddity.like,
                  .ground = oddity.ground});
  if (opinion.score < probable) opinion.meant = kNewLevel;
  return opinion;
}

// A typo leaves the rest of its row as the value that was meant has it, which a sound word that
// looks the same does only by chance: Woods County is not in Wood County's state. This is what that
// adds to a score, from -1 to 1.
double CategoryModel::fit_of(Index meant, const LevelTable& batch, Index row) const {
  double fit = 0;
  for (const Dependency& each : dependants_) {
    fit += each.evidence_for(meant, batch, row);
  }
  return std::clamp(fit, -1.0, 1.0);
}

CategoryModel::Opinion CategoryModel::in_context(const Context& context, const LevelTable& batch,
                                                 Index row, std::string_view text,
                                                 Opinion alone) const {
  int support = 0;
  int objections = 0;
  Opinion worst;
  for (const Determinant& determinant : determinants_) {
    support += determinant.dependency.is_kept(batch, row);
    const Opinion other = objection(context, determinant, batch, row, text);
    if (other.because == kNewLevel) continue;
    const bool seconds = objections++ > 0 && other.like == worst.like;
    if (objections == 1 || other.score > worst.score) worst = other;
    if (seconds) worst.meant = worst.like;
  }
  // A rare value that has a group of rows to itself is more likely meant.
  if (support > 0 && support >= objections) {
    const bool is_doubtful = alone.ground == Ground::variant || alone.ground == Ground::stranger;
    if (is_doubtful) alone.score = std::max(0.0, alone.score - 1);
    return alone;
  }
  if (objections > 0) {
    if (alone.ground == Ground::variant && alone.like == worst.like) {
      // Two signs point to one value. The objection has already counted the likeness.
      alone.score = std::max(alone.score + 1, worst.score);
      alone.meant = alone.like;
      return alone;
    }
    // The row says better than the column does what was meant.
    const bool knows_more = worst.meant != kNewLevel && alone.ground != Ground::rarity &&
                            (alone.meant == kNewLevel || worst.kind == Kind::spelling);
    if (knows_more && alone.kind != Kind::extreme) worst.kind = alone.kind;
    if (knows_more || worst.score > alone.score) {
      worst.score = std::max(worst.score, alone.score);
      alone = worst;
    }
  }
  if (!contradict(dependants_, batch, row) || alone.meant != kNewLevel) return alone;
  for (const Dependency& dependant : dependants_) {
    if (!dependant.is_crossed(batch, row)) continue;
    const Index level = batch[dependant.dependant()][row];
    const double score = dependant.judge(*dependant.group_of(batch, row), level).score(table_rows_);
    if (score <= alone.score) continue;
    alone = {.score = score,
             .kind = Kind::inconsistent,
             .because = dependant.dependant(),
             .ground = Ground::dependants};
  }
  return alone;
}

// It has no `because` if the determinant has nothing against the cell.
CategoryModel::Opinion CategoryModel::objection(const Context& context,
                                                const Determinant& determinant,
                                                const LevelTable& batch, Index row,
                                                std::string_view text) const {
  const Dependency& dependency = determinant.dependency;
  const Dependency::Group* group = dependency.group_of(batch, row);
  const Index level = batch[context.column][row];
  if (group == nullptr || group->usual == level) return {};
  Opinion opinion{.score = dependency.judge(*group, level).score(table_rows_),
                  .kind = Kind::inconsistent,
                  .meant = group->usual,
                  .because = dependency.determinant(),
                  .like = group->usual,
                  .ground = Ground::determinant};

  if (dependency.has_home(level)) {
    // A determinant that comes as numbers has no such model to list it, so this cell stands for it.
    if (context.levels[opinion.because].are_texts() &&
        contradict(determinant.witnesses, batch, row)) {
      return {};
    }
    const auto bears_out = [&](const Dependency& witness) { return witness.is_kept(batch, row); };
    if (std::ranges::none_of(determinant.witnesses, bears_out)) opinion.meant = kNewLevel;
  } else if (context.specs[context.column].type != ColumnType::label) {
    const std::string_view usual = context.levels[context.column].text(group->usual);
    if (likeness_of(Letters::folded(text).view(), Letters::folded(usual).view()) <
        Likeness::sibling) {
      opinion.score = dependency.judge_slip(*group).score(table_rows_);
      opinion.kind = Kind::spelling;
    }
  }
  return opinion;
}

void CategoryModel::check(const Context& context) const {
  require_stored(is_amount(table_rows_) && determinants_.size() <= DependencySearch::kMost,
                 "a model of categories is out of range");
  oddities_.check(context.levels[context.column]);
  const auto check_dependants = [&](const Vector<Dependency>& dependants, Index determinant) {
    require_stored(dependants.size() <= DependencySearch::kMost, "it has too many dependencies");
    for (const Dependency& each : dependants) {
      each.check(context.levels);
      require_stored(each.determinant() == determinant, "a dependency is of another column");
    }
  };
  for (const auto& [dependency, witnesses] : determinants_) {
    dependency.check(context.levels);
    require_stored(dependency.dependant() == context.column, "a dependency is of another column");
    check_dependants(witnesses, dependency.determinant());
  }
  check_dependants(dependants_, context.column);
}

}  // namespace pdr
