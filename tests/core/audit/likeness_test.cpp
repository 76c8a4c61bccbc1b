#include "core/audit/likeness.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace pdr::test {
namespace {

TEST(Likeness, NamesHowTwoTextsDiffer) {
  using enum Likeness;
  struct Case {
    const char* text;
    const char* model;
    Likeness likeness;
  };
  for (const auto& [text, model, likeness] :
       std::vector<Case>{{" new  york", "New York", same_letters},
                         {"St Marys", "St. Mary's", same_letters},
                         {"ŁÓDŹ", "Łódź", same_letters},
                         {"москва", "МОСКВА", same_letters},
                         {"Acme Limited", "Acme Ltd.", same_letters},
                         {"Acme, Inc.", "Acme", legal_form},
                         {"Acme GmbH", "Acme Ltd", sibling},
                         {"Lodnon", "London", odd_typo},
                         {"Zurich", "Zürich", typo},
                         {"Zurich", "Z\xFCrich", typo},
                         {"Londonn", "London", typo},
                         {"yxs", "yes", tiny_word},
                         {"Pariss", "Paris", short_typo},
                         {"3595x", "35957", code},
                         {"bxrmxngham", "birmingham", several_edits},
                         {"A320-212", "A320-214", sibling},
                         {"4br", "3br", sibling},
                         {"type B", "type A", sibling},
                         {"A-", "A", sibling},
                         {"1.5", "15", sibling},
                         {"南京市", "北京市", sibling},
                         {"Paris", "London", none},
                         {"fixed wing multi engine", "fixed wing single engine", none},
                         {"", "a", none}}) {
    EXPECT_EQ(likeness_of(Letters::folded(text).view(), Letters::folded(model).view()), likeness)
        << text;
  }
}

TEST(Letters, KeepsStrayBytesAndLeavesOutLongTexts) {
  EXPECT_EQ(Letters("a\xE2\x82").view().size(), 3U);
  EXPECT_EQ(Letters("a€").view(), U"a€");
  EXPECT_EQ(Letters(std::string(Letters::kMost, 'a')).view().size(), Letters::kMost);
  EXPECT_TRUE(Letters(std::string(Letters::kMost + 1, 'a')).view().empty());
}

TEST(Letters, QuotesWholeCharactersAndShowsTheDifference) {
  EXPECT_EQ(quoted_cell("Łódź\n"), "\"Łódź?\"");
  const std::string start(59, 'a');
  EXPECT_EQ(quoted_cell(start + "€€ and more"), '"' + start + "€€...\"");
  EXPECT_EQ(quoted_cell(start + "xyz", start + "abc"), "\"..." + start.substr(0, 20) + "xyz\"");
}

}  // namespace
}  // namespace pdr::test
