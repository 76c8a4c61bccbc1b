#include "core/audit/reading.hpp"

#include <gtest/gtest.h>

#include "core/audit/text_support.hpp"
#include "core/base/error.hpp"

namespace pdr::test {
namespace {

TextReading reading_of(const Strings& texts, const char* name = "x", bool was_named = false) {
  ColumnSpec spec;
  spec.name = name;
  spec.type = ColumnType::text;
  spec.was_named = was_named;
  return {spec, cells_of(texts)};
}

// A hundred texts, with a different number in place of each '#'.
Strings numbered(const std::string& pattern, std::size_t first = 1, std::size_t period = 100) {
  return strings_of(100, [&](std::size_t i) {
    std::string text = pattern;
    return text.replace(text.find('#'), 1, std::to_string(first + i % period));
  });
}

TEST(Reading, ReadsAndPrintsNumbersAsTheColumnWritesThem) {
  struct Case {
    std::string pattern, text;
    double value;
  };
  for (const auto& [pattern, text, value] :
       std::vector<Case>{{"#.5", "-0.25", -0.25},
                         {"$#,000.50", "$1,234,567.80", 1234567.8},
                         {"$#.25", "-$3.00", -3},
                         {"#%", "12.5%", 12.5},
                         {"#.5 kg", "7.5 kg", 7.5},
                         {"#,5", "1234,5", 1234.5},
                         {"#.000,25 €", "12.345,60 €", 12345.6},
                         {"# 000,5", "1 234,5", 1234.5},
                         {"#,000", "12,345", 12345},
                         {"#.125", "1.234", 1.234},
                         {"EUR #", "EUR 7", 7}}) {
    const TextReading reading = reading_of(numbered(pattern));
    EXPECT_EQ(reading.type(), ColumnType::number) << pattern;
    EXPECT_EQ(reading.parse(text), value) << pattern;
    EXPECT_EQ(reading.print(value), text);
  }
}

TEST(Reading, AllowsForHarmlessVariantsOfANumber) {
  const TextReading money = reading_of(numbered("$#,000"));
  EXPECT_EQ(money.parse(" 1234 "), 1234);
  EXPECT_EQ(money.parse("($1,000)"), -1000);
  EXPECT_EQ(money.parse("$-5"), -5);
  EXPECT_EQ(money.parse("$12,34,567"), 1234567);
  EXPECT_EQ(money.parse("2e3"), 2000);
  EXPECT_EQ(reading_of(numbered("# patients")).parse("1 patient"), 1);
}

TEST(Reading, RefusesWhatIsNotOneOfItsNumbers) {
  const TextReading reading = reading_of(numbered("#,000 kg"));
  for (const char* text : {"", "kg", ".", "-", "1,5 kg", "1,2345", "0,123", "12 lb", "1x kg", "--1",
                           "1.2.3", "1e999", "inf", "0x10"}) {
    EXPECT_EQ(reading.parse(text), std::nullopt) << text;
  }
  EXPECT_EQ(reading.parse(std::string(500, '1')), std::nullopt);
}

TEST(Reading, IsNotSwayedByAFewBadCellsOrManyBlanks) {
  Strings texts = numbered("#%");
  texts[3] = "9x%";
  texts[4] = "12,5%";
  texts.insert(texts.end(), 300, "N/A");
  EXPECT_EQ(reading_of(texts).description(), "numbers written as 1234.5%");

  Strings rain = numbered("0.#");
  rain.insert(rain.end(), 2000, "0");
  EXPECT_EQ(reading_of(rain).type(), ColumnType::number);
}

TEST(Reading, TakesCodesForCategoriesOrIds) {
  for (const char* pattern : {"350#", "00#", "cat_#", "A3#", "+44 20 7946 00#"}) {
    EXPECT_EQ(reading_of(numbered(pattern, 10, 20)).description(), "categories") << pattern;
    EXPECT_EQ(reading_of(numbered(pattern, 100)).type(), ColumnType::skipped) << pattern;
  }
  EXPECT_EQ(reading_of(numbered("#br", 1, 4)).type(), ColumnType::text);
  EXPECT_EQ(reading_of(numbered("#", 1, 20), "shop_id").type(), ColumnType::text);
  EXPECT_EQ(reading_of(numbered("#", 1, 20), "paid").type(), ColumnType::number);
}

TEST(Reading, SkipsWhatDoesNotRepeatUnlessAsked) {
  const std::string sentence = "The customer called about order # and was told to wait";
  EXPECT_EQ(reading_of(numbered(sentence)).description(), "free text");
  EXPECT_EQ(reading_of(numbered(sentence, 1, 10)).description(), "categories");
  EXPECT_EQ(reading_of(numbered("N#UW")).description(), "ids");
  EXPECT_EQ(reading_of(numbered("N#UW"), "x", true).type(), ColumnType::text);
  EXPECT_EQ(reading_of({}).description(), "no values");
  EXPECT_EQ(reading_of({"", " ", "n/a"}).description(), "no values");
}

TEST(Reading, LeavesALabelALabel) {
  ColumnSpec spec;
  spec.type = ColumnType::label;
  EXPECT_EQ(TextReading(spec, cells_of(numbered("#"))).type(), ColumnType::label);
}

TEST(Reading, ReadsAndPrintsDatesAndTimes) {
  struct Case {
    std::string pattern, description, text;
    double value;
  };
  for (const auto& [pattern, description, text, value] :
       std::vector<Case>{{"2020-03-#", "dates written as YYYY-MM-DD", "1999-12-31", -1},
                         {"202003#", "dates written as YYYYMMDD", "20000301", 60},
                         {"#/03/2020", "dates written as DD/MM/YYYY", "01/02/2000", 31},
                         {"03/#/2020", "dates written as MM/DD/YYYY", "01/02/2000", 1},
                         {"#.3.2020", "dates written as DD.MM.YYYY", "29.02.2000", 59},
                         {"March #, 2020", "dates written as Mon DD, YYYY", "Jan 03, 2000", 2},
                         {"2020-03-#T10:00:00Z", "timestamps written as YYYY-MM-DDTHH:MM:SS",
                          "1999-12-31T23:59:59Z", -1},
                         {"3/#/2020 1:05 pm", "timestamps written as MM/DD/YYYY HH:MM AM",
                          "01/01/2000 12:30 AM", 1800},
                         {"10:#", "times written as HH:MM", "23:59", 86340},
                         {"7:# p.m.", "times written as HH:MM AM", "12:00 PM", 43200}}) {
    const TextReading reading = reading_of(numbered(pattern, 10, 19));
    EXPECT_EQ(reading.description(), description);
    EXPECT_EQ(reading.parse(text), value) << pattern;
    EXPECT_EQ(reading.print(value), text);
  }
}

TEST(Reading, KnowsZonesAndTheCalendar) {
  const TextReading reading = reading_of(numbered("2020-03-# 10:00:00+00", 10, 19));
  EXPECT_EQ(reading.parse("2000-01-01 05:30:00.25+05:30"), 0.25);
  EXPECT_EQ(reading.parse("2000-01-01 00:00:00-0100"), 3600);
  EXPECT_EQ(reading.parse("2000-01-02"), 86400);
  for (const char* text : {"1900-02-29", "2000-13-01", "0000-00-00", "2000-01-01 25:00",
                           "2000-01-01 10:60", "2000-01-01 10:00 EST", "01/02/2000"}) {
    EXPECT_EQ(reading.parse(text), std::nullopt) << text;
  }
  EXPECT_EQ(reading.print(1e300), "1e+300");
}

TEST(Reading, DoesNotGuessTheOrderOfDayAndMonth) {
  Strings texts = numbered("01/#/2020", 1, 12);
  EXPECT_EQ(reading_of(texts).type(), ColumnType::skipped);
  texts[0] = "01/13/2020";  // may be a slip
  EXPECT_EQ(reading_of(texts).description(), "dates that may have the day or the month first");
}

TEST(Reading, KnowsWhatMeansNothing) {
  for (const char* text : {"", " \t", "N/A", " null ", "--", "?", "Unknown", "\\N", "#N/A"}) {
    EXPECT_TRUE(means_nothing(text)) << text;
  }
  for (const char* text : {"0", "no", "nana", "-1", "N"}) EXPECT_FALSE(means_nothing(text)) << text;
}

TEST(Reading, IsStoredAndChecked) {
  for (const char* pattern : {"$#,000.50", "#/03/2020 10:00"}) {
    const Strings texts = numbered(pattern, 10, 19);
    const TextReading reading = reading_of(texts);
    const std::string bytes = saved(reading);
    EXPECT_EQ(loaded<TextReading>(bytes).parse(texts[0]), reading.parse(texts[0]));
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
      std::string changed = bytes;
      changed[bit / 8] = static_cast<char>(changed[bit / 8] ^ 1 << bit % 8);
      try {
        const auto other = loaded<TextReading>(changed);
        other.check();
        EXPECT_FALSE(other.description().empty());
        EXPECT_FALSE(other.print(other.parse(texts[0]).value_or(0)).empty());
      } catch (const Error& error) {
        EXPECT_EQ(error.fault(), Fault::bad_binary);
      }
    }
  }
}

}  // namespace
}  // namespace pdr::test
