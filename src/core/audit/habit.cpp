// Each value is reduced to a shape, such as "AA-999". A shape that nine rows in ten have, over many
// values, is a habit. Sound values that break it would be as common as those that keep it, so a
// breach is an error if settled values never make one, or if hardly any value does.
#include "core/audit/habit.hpp"

#include "core/audit/letters.hpp"
#include "core/audit/text_counts.hpp"

namespace pdr {
namespace {

using Aspect = Habit::Aspect;

// Empty for a text that has no shape in this respect.
std::string shape_of(std::string_view text, Aspect aspect) {
  const Letters letters(text);
  if (aspect == Aspect::capitals) {
    const auto is_capital = [](char32_t c) { return lower_case(c) != c; };
    if (std::ranges::any_of(letters.view(), is_capital)) return "A";
    return std::ranges::any_of(letters.view(), is_small_letter) ? "a" : "";
  }
  std::string shape;
  for (const char32_t c : letters.view()) {
    const char mark = c < 0x80 ? static_cast<char>(c) : '?';
    const char symbol = is_letter(c) ? 'A' : is_numeral(c) ? '9' : mark;
    if (aspect == Aspect::format || !is_in_word(c) || !shape.ends_with(symbol)) shape += symbol;
  }
  return shape;
}

// A counter gains digits as it grows, and its newest values are the rarest.
bool fits(std::string_view shape, std::string_view usual) {
  std::size_t matched = 0;
  for (const char symbol : shape) {
    if (matched < usual.size() && symbol == usual[matched]) {
      ++matched;
    } else if (symbol != '9' || matched == 0 || usual[matched - 1] != '9') {
      return false;
    }
  }
  return matched == usual.size();
}

}  // namespace

Vector<Habit> Habit::all_of(const Levels& levels, const std::function<bool(Index)>& is_slip) {
  Vector<Habit> habits;
  for (const Aspect aspect : {Aspect::capitals, Aspect::outline, Aspect::format}) {
    Habit habit;
    habit.aspect_ = aspect;
    if (habit.learn(levels, is_slip)) habits.push_back(std::move(habit));
  }
  return habits;
}

bool Habit::learn(const Levels& levels, const std::function<bool(Index)>& is_slip) {
  TextCounts shapes;
  Vector<Index> shape_at(levels.size(), kNullLevel);
  for (Index level = 0; level < levels.size(); poll_at(++level)) {
    const std::string shape = shape_of(levels.text(level), aspect_);
    if (!shape.empty()) shape_at[level] = shapes.add(shape, levels.count(level));
  }
  // Words may have any length, and among small letters a capital may begin a proper name.
  const std::string_view usual = shapes.commonest();
  const bool is_case = aspect_ == Aspect::capitals;
  if (usual.find(is_case ? 'A' : '9') == std::string_view::npos) return false;
  shape_ = usual;
  const Index kept = shapes.add(shape_, 0);
  share_ = 1 - shapes.count(kept) / shapes.rows();
  if (share_ > 0.1) return false;
  example_ = std::ranges::find(shape_at, kept) - shape_at.begin();

  struct Values {
    double rare = 0;
    double settled = 0;
  } keeping, breaking;
  for (Index level = 0; level < levels.size(); poll_at(++level)) {
    if (shape_at[level] == kNullLevel) continue;
    const bool keeps = fits(shapes.text(shape_at[level]), shape_);
    Values& values = keeps ? keeping : breaking;
    ++(levels.count(level) >= kSettledRows && (keeps || !is_slip(level)) ? values.settled
                                                                         : values.rare);
  }
  constexpr double kFewestValues = 8;
  const double values = keeping.rare + keeping.settled;
  if (values < kFewestValues) return false;

  const double suspects = std::max(1.0, breaking.rare);
  const double sound_share = (breaking.settled + (is_case ? 0.005 : 0.2)) / (keeping.settled + 1);
  odds_ =
      std::max(suspects / ((0.5 + keeping.rare + sound_share * suspects) * sound_share),
               odds_against_breach((suspects + breaking.settled) / values, is_case ? 0.1 : 0.02));
  return true;
}

Suspicion Habit::judge(std::string_view text, Index count) const {
  const std::string shape = shape_of(text, aspect_);
  if (shape.empty() || fits(shape, shape_)) return {};
  return {odds_ / count / count, share_};
}

void Habit::check(const Levels& levels) const {
  require_stored(example_ < levels.size() && is_amount(odds_) && is_amount(share_),
                 "a column's format is out of range");
}

}  // namespace pdr
