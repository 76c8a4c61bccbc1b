#include "core/audit/category_model.hpp"

#include "core/audit/scanner.hpp"
#include "core/base/math.hpp"
#include "core/base/text.hpp"

namespace pdr {

CategoryModel::CategoryModel(const Context& /*context*/, const LevelTable& /*sample*/,
                             double /*table_rows*/) {}

Vector<Index> CategoryModel::predictors() const { return {}; }
double CategoryModel::explained() const { return 0; }

// A rare text that differs only in case from one of the commonest is a slip.
CategoryModel::Opinion CategoryModel::judge(const Context& context, const LevelTable& batch,
                                            Index row, std::string_view text) {
  const Levels& levels = context.levels[context.column];
  const Index level = batch[context.column][row];
  const double count = level < levels.size() ? levels.count(level) : 1;
  for (Index i = 0; i < std::min<std::size_t>(levels.size(), 64); ++i) {
    if (levels.count(i) < 10 * count) break;
    if (same_but_for_case(levels.text(i), text)) {
      return {6 + math::log10(levels.count(i) / count), Kind::spelling, i};
    }
  }
  return {};
}

Description CategoryModel::describe(const Context& context, const LevelTable& /*batch*/,
                                    Index /*row*/, const Opinion& opinion,
                                    const std::function<std::string(Index)>& text_of) const {
  Description description;
  description.message = std::string(context.specs[context.column].name) + " is " +
                        in_quotes(text_of(context.column)) + ".";
  if (opinion.meant != kNewLevel) {
    description.suggestion = context.levels[context.column].text(opinion.meant);
    description.message += " Did you mean " + in_quotes(description.suggestion) + "?";
  }
  return description;
}

void CategoryModel::check(const Context& /*context*/) const {}

}  // namespace pdr
