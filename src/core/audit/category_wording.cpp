// A CategoryModel's opinions in words.
#include "core/audit/category_model.hpp"

namespace pdr {
namespace {

std::string with_commas(Index number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string name_at(const CategoryModel::Context& context, Index column) {
  return std::string(context.specs[column].name);
}

// Such as: state "AL", or: year 2004, or: price near 326.
std::string cell_at(const CategoryModel::Context& context, Index column, const std::string& text) {
  const std::string name = name_at(context, column);
  if (context.levels[column].size() == 0) return name + " near " + text;
  return name + " " + (context.levels[column].are_texts() ? quoted_cell(text) : text);
}

std::string commonest_values(const Levels& levels) {
  constexpr std::size_t kMostShown = 5;
  constexpr Index kFall = 20;  // a value this much rarer than the one before is not usual
  std::string list;
  for (Index level = 0; level < levels.size(); ++level) {
    if (level > 0 && levels.count(level) <= levels.count(level - 1) / kFall) break;
    if (level == kMostShown) return list + ", ...";
    list.append(level > 0 ? ", " : "").append(quoted_cell(levels.text(level)));
  }
  return list;
}

}  // namespace

const Dependency::Group* CategoryModel::group_behind(const Opinion& opinion,
                                                     const LevelTable& batch, Index row) const {
  for (const Determinant& each : determinants_) {
    if (each.dependency.determinant() == opinion.because)
      return each.dependency.group_of(batch, row);
  }
  return nullptr;
}

Description CategoryModel::describe(const Context& context, const LevelTable& batch, Index row,
                                    const Opinion& opinion,
                                    const std::function<std::string(Index)>& text_of) const {
  const Levels& levels = context.levels[context.column];
  const std::string text = text_of(context.column);
  const std::string_view like = opinion.like < levels.size() ? levels.text(opinion.like) : "";
  const std::string quoted_like = quoted_cell(like, text);
  // The counts are the sample's.
  const std::string rows = table_rows_ > kMostSampleRows ? " sampled rows" : " rows";
  Description description{commonest_values(levels), "", {}, ""};
  if (opinion.meant < levels.size()) description.suggestion = levels.text(opinion.meant);

  std::string why;
  switch (opinion.ground) {
    case Ground::rarity: {
      const Index level = batch[context.column][row];
      const Index count = level < levels.size() ? levels.count(level) : 0;
      why = count > 1 ? ", as in " + with_commas(count) + rows : ", which is rare";
      break;
    }
    case Ground::stranger:
      why = ", but nearly all rows have one of a few common values, such as " +
            quoted_cell(levels.text(0));
      break;
    case Ground::nothing:
      why = ", but nearly all rows have a value";
      break;
    case Ground::variant:
      description.expected = like;
      why = ", but " + with_commas(levels.count(opinion.like)) + rows + " have " + quoted_like;
      break;
    case Ground::lower_case:
      why = ", but nearly all values have capitals, like " + quoted_like;
      break;
    case Ground::shape:
      why = ", but nearly all values are written like " + quoted_like;
      break;
    case Ground::determinant:
      if (const Dependency::Group* group = group_behind(opinion, batch, row)) {
        description.expected = like;
        description.because = {opinion.because};
        why = ", but " + with_commas(group->agreeing) + " of the " + with_commas(group->rows) +
              rows + " with " + cell_at(context, opinion.because, text_of(opinion.because)) +
              " have " + quoted_like;
        if (opinion.meant == kNewLevel && opinion.kind == Kind::inconsistent)
          why += ", so either of the two may be wrong";
      }
      break;
    case Ground::dependants:
      description.expected.clear();
      for (const Dependency& each : dependants_) {
        if (!each.is_crossed(batch, row)) continue;
        why += why.empty() ? ", but rows with that value seldom have " : " or ";
        why += cell_at(context, each.dependant(), text_of(each.dependant()));
        description.because.push_back(each.dependant());
      }
      break;
  }
  description.message = name_at(context, context.column) + " is " +
                        (opinion.kind == Kind::missing ? "blank" : quoted_cell(text, like)) + why +
                        ".";
  if (opinion.meant != kNewLevel) description.message += " Did you mean " + quoted_like + "?";
  return description;
}

}  // namespace pdr
