// Each usual pattern of a date is tried, with or without a clock after it, and the one that reads
// the most rows wins. Years of two digits are not read, since nothing in a column settles their
// century.
#include "core/audit/time_layout.hpp"

#include <array>
#include <chrono>
#include <cmath>

#include "core/audit/scanner.hpp"
#include "core/base/archive.hpp"
#include "core/base/decimal.hpp"
#include "core/base/text.hpp"

namespace pdr {
namespace {

namespace chrono = std::chrono;

// Y, M and D are numbers, and N is the English name of a month.
constexpr std::string_view kCompact = "YMD";
constexpr auto kDates = std::to_array<std::string_view>(
    {"Y-M-D", "Y/M/D", "Y.M.D", kCompact, "D/M/Y", "M/D/Y", "D-M-Y", "M-D-Y", "D.M.Y", "M.D.Y",
     "D N Y", "D-N-Y", "D/N/Y", "DNY", "N D, Y", "N D Y", ""});

constexpr auto kMonths =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July",
                                     "August", "September", "October", "November", "December"});

constexpr chrono::sys_days kEpoch = chrono::year(2000) / 1 / 1;
constexpr int kHour = 3600;
constexpr int kDay = 24 * kHour;

std::optional<int> take_month_name(Scanner& in) {
  for (std::size_t i = 0; i < kMonths.size(); ++i) {
    if (!in.take_any_case(kMonths[i].substr(0, 3))) continue;
    if (!in.take_any_case(kMonths[i].substr(3))) {
      if (kMonths[i] == "September") in.take_any_case("t");
      in.take('.');
    }
    return i + 1;
  }
  return std::nullopt;
}

// In days from the epoch.
std::optional<int> take_date(Scanner& in, std::string_view pattern) {
  const bool compact = pattern == kCompact;
  std::optional<int> year;
  std::optional<int> month;
  std::optional<int> day;
  for (const char part : pattern) {
    switch (part) {
      case 'Y':
        year = in.take_number(4, 4);
        break;
      case 'M':
        month = in.take_number(compact ? 2 : 1, 2);
        break;
      case 'N':
        month = take_month_name(in);
        break;
      case 'D':
        day = in.take_number(compact ? 2 : 1, 2);
        break;
      default:
        if (!in.take(part)) return std::nullopt;
    }
  }
  if (!year || !month || !day) return std::nullopt;
  // Eight digits that begin otherwise are more likely a code.
  if (compact && (*year < 1800 || *year > 2200)) return std::nullopt;
  const chrono::year_month_day date = chrono::year(*year) / *month / *day;
  if (!date.ok()) return std::nullopt;
  return (chrono::sys_days(date) - kEpoch).count();
}

struct Clock {
  double seconds = 0;  // from midnight
  int offset = 0;      // of its zone, in seconds
  bool is_written = false;
  bool has_seconds = false;
  bool has_twelve_hours = false;
  bool has_zone = false;
  bool follows_t = false;
};

// The hours that "am" or "pm" adds.
std::optional<int> take_half_day(Scanner& in) {
  if (in.take_any_case("am") || in.take_any_case("a.m.")) return 0;
  if (in.take_any_case("pm") || in.take_any_case("p.m.")) return 12;
  return std::nullopt;
}

std::optional<int> take_offset(Scanner& in) {
  if (in.take('Z') || in.take("UTC") || in.take("GMT")) return 0;
  const bool west = in.take('-');
  if (!west && !in.take('+')) return std::nullopt;
  const std::optional<int> hours = in.take_number(2, 2);
  const std::optional<int> minutes = in.take(':') || !in.done() ? in.take_number(2, 2) : 0;
  if (!hours || !minutes || *hours > 15 || *minutes > 59) return std::nullopt;
  return (west ? -1 : 1) * (*hours * kHour + *minutes * 60);
}

// Reads the rest of a cell.
std::optional<Clock> read_clock(Scanner in) {
  Clock clock{.is_written = true};
  std::optional<int> hour = in.take_number(1, 2);
  if (!hour || !in.take(':')) return std::nullopt;
  const std::optional<int> minute = in.take_number(2, 2);
  clock.has_seconds = in.take(':');
  const std::optional<int> second = clock.has_seconds ? in.take_number(2, 2) : 0;
  if (!minute || !second || *minute > 59 || *second > 60) return std::nullopt;
  if (clock.has_seconds && in.take('.')) {
    const std::string_view digits = in.take_digits(9);
    clock.seconds = Scanner(digits).take_number(0, 9).value_or(0) /
                    power_of_ten(static_cast<int>(digits.size()));
  }
  in.take(' ');
  if (const std::optional<int> half = take_half_day(in)) {
    if (*hour > 12) return std::nullopt;
    hour = *hour % 12 + *half;
    clock.has_twelve_hours = true;
    in.take(' ');
  }
  clock.seconds += *hour * kHour + *minute * 60 + *second;
  clock.has_zone = !in.done();
  const std::optional<int> offset = clock.has_zone ? take_offset(in) : 0;
  if (!offset || !in.done() || clock.seconds > kDay) return std::nullopt;
  clock.offset = *offset;
  return clock;
}

struct Moment {
  int day = 0;
  Clock clock;
};

std::optional<Moment> read_moment(std::string_view text, std::string_view pattern) {
  constexpr std::size_t kLongest = 64;
  if (text.size() > kLongest) return std::nullopt;
  Scanner in(trimmed(text));
  Moment moment;
  bool follows_t = false;
  if (!pattern.empty()) {
    const std::optional<int> day = take_date(in, pattern);
    if (!day) return std::nullopt;
    moment.day = *day;
    if (in.done()) return moment;
    follows_t = in.take('T');
    if (!follows_t && !in.take(' ') && !in.take(", ")) return std::nullopt;
  }
  const std::optional<Clock> clock = read_clock(in);
  if (!clock) return std::nullopt;
  moment.clock = *clock;
  moment.clock.follows_t = follows_t;
  return moment;
}

std::string padded(std::int64_t number, std::size_t width = 2) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

std::string filled(std::string_view pattern, std::string_view year, std::string_view month,
                   std::string_view name, std::string_view day) {
  const std::array fields = {year, month, name, day};
  std::string text;
  for (const char& part : pattern) {
    const std::size_t field = std::string_view("YMND").find(part);
    text += field < fields.size() ? fields[field] : std::string_view(&part, 1);
  }
  return text;
}

}  // namespace

std::optional<TimeLayout> TimeLayout::of(const TextCounts& texts, double share) {
  std::optional<TimeLayout> best;
  double most = 0;
  for (const std::string_view pattern : kDates) {
    const auto reads = [&](std::string_view text) {
      return read_moment(text, pattern).has_value();
    };
    if (most == texts.rows() || !texts.mostly(share, reads)) continue;
    if (const double rows = texts.rows_where(reads); rows > most) {
      most = rows;
      best.emplace().date_ = pattern;
    }
  }
  if (best) best->learn_clock(texts);
  return best;
}

void TimeLayout::learn_clock(const TextCounts& texts) {
  double clocks = 0;
  double seconds = 0;
  double twelve_hours = 0;
  double zones = 0;
  double after_t = 0;
  texts.for_each([&](std::string_view text, double rows) {
    const Clock clock = read_moment(text, date_).value_or(Moment()).clock;
    clocks += rows * clock.is_written;
    seconds += rows * clock.has_seconds;
    twelve_hours += rows * clock.has_twelve_hours;
    zones += rows * clock.has_zone;
    after_t += rows * clock.follows_t;
  });
  clock_ = clocks > 0.01 * texts.rows();
  seconds_ = 2 * seconds > clocks;
  twelve_hours_ = 2 * twelve_hours > clocks;
  zone_ = 2 * zones > clocks && !date_.empty();
  iso_t_ = 2 * after_t > clocks;
}

// Three in five real dates have a day past the twelfth. A stray one or two may be slips.
bool TimeLayout::is_ambiguous(const TextCounts& texts) const {
  if (!date_.ends_with('Y') || date_.find('M') == HostString::npos) return false;
  std::string rival(date_);
  std::swap(rival[0], rival[2]);
  const double settling = texts.rows_where(
      [&](std::string_view text) { return read_moment(text, date_) && !read_moment(text, rival); });
  return settling < std::max(2.0, 0.15 * texts.rows());
}

ColumnType TimeLayout::type() const {
  if (date_.empty()) return ColumnType::time;
  return clock_ ? ColumnType::timestamp : ColumnType::date;
}

std::optional<double> TimeLayout::parse(std::string_view text) const {
  const std::optional<Moment> moment = read_moment(text, date_);
  if (!moment) return std::nullopt;
  if (date_.empty()) return moment->clock.seconds;
  if (!clock_) return moment->day;
  return static_cast<double>(moment->day) * kDay + moment->clock.seconds - moment->clock.offset;
}

std::string TimeLayout::print(double value) const {
  constexpr double kFirstDay = -730'119;  // of the year 1
  constexpr double kLastDay = 2'921'939;  // of 9999
  const double total = clock_ ? std::round(value) : std::round(value) * kDay;
  const double day = std::floor(total / kDay);
  if (!(day >= kFirstDay && day <= kLastDay)) return to_text(value);

  const chrono::year_month_day date(kEpoch + chrono::days(static_cast<int>(day)));
  const auto month = static_cast<unsigned>(date.month());
  std::string text = filled(date_, padded(static_cast<int>(date.year()), 4), padded(month),
                            kMonths[month - 1].substr(0, 3), padded(unsigned{date.day()}));
  if (!clock_) return text;

  const auto second = static_cast<int>(total - day * kDay);
  const int hour = second / kHour;
  if (!date_.empty()) text += iso_t_ ? 'T' : ' ';
  text += twelve_hours_ ? std::to_string((hour + 11) % 12 + 1) : padded(hour);
  text.append(":").append(padded(second / 60 % 60));
  if (seconds_) text.append(":").append(padded(second % 60));
  if (twelve_hours_) text += hour < 12 ? " AM" : " PM";
  if (zone_) text += iso_t_ ? "Z" : "+00";
  return text;
}

std::string TimeLayout::description() const {
  const std::string date = filled(date_, "YYYY", "MM", "Mon", "DD");
  if (!clock_) return "dates written as " + date;
  const std::string clock =
      std::string(seconds_ ? "HH:MM:SS" : "HH:MM") + (twelve_hours_ ? " AM" : "");
  if (date_.empty()) return "times written as " + clock;
  return "timestamps written as " + date + (iso_t_ ? 'T' : ' ') + clock;
}

void TimeLayout::check() const {
  require_stored(std::ranges::find(kDates, std::string_view(date_)) != kDates.end() &&
                     (clock_ || !date_.empty()),
                 "it has an unknown way to write dates");
}

}  // namespace pdr
