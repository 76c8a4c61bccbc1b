#include "core/density/options.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <set>

#include "core/base/error.hpp"

namespace pdr {
namespace {

using Limits = std::numeric_limits<double>;

bool is_word(std::string_view text, std::string_view word) {
  return std::ranges::equal(
      text, word, [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; });
}

template <class Words, class Name = std::identity>
std::string listed(const Words& words, Name name = {}) {
  std::string list;
  for (const auto& word : words) {
    list += (list.empty() ? "" : ", ") + std::string(std::invoke(name, word));
  }
  return list;
}

struct Rule {
  bool (*allows)(double);
  std::string_view wording;
};

constexpr Rule kPositive = {[](double x) { return x > 0 && std::isfinite(x); },
                            "a finite number above 0"};
constexpr Rule kAnyNumber = {[](double x) { return !std::isnan(x); }, "a number"};
constexpr Rule kNeighbours = {[](double x) { return x >= 2 && x <= 1e12 && x == std::floor(x); },
                              "a whole number from 2 to 1e12"};

// How one option is read and written. It writes nothing while it has its default.
struct Field {
  std::string_view name;
  void (*read)(Options&, std::string_view name, std::string_view text);
  std::string (*write)(const Options&);
};

template <auto member, const Rule& rule>
constexpr Field number(std::string_view field) {
  return {field,
          [](Options& options, std::string_view name, std::string_view text) {
            double value = 0;
            const char* end = text.data() + text.size();
            const auto [stop, error] = std::from_chars(text.data(), end, value);
            if (error != std::errc() || stop != end) {
              throw Error(Fault::bad_argument,
                          std::string(name) + " " + in_quotes(text) + " is not a number",
                          std::string(name) + " must be " + std::string(rule.wording) + ".");
            }
            if (!rule.allows(value)) out_of_range(name, value, rule.wording);
            options.*member = value + 0.0;
          },
          [](const Options& options) {
            return options.*member ? to_text(*(options.*member)) : std::string();
          }};
}

// The words are in the order of the member's values, the default first.
template <auto member, const auto& words>
constexpr Field choice(std::string_view field) {
  return {field,
          [](Options& options, std::string_view name, std::string_view text) {
            const auto found = std::ranges::find_if(
                words, [&](std::string_view word) { return is_word(text, word); });
            if (found == words.end()) {
              throw Error(Fault::bad_argument,
                          std::string(name) + " " + in_quotes(text) + " is not known",
                          std::string(name) + " must be one of: " + listed(words) + ".");
            }
            using Value = std::remove_reference_t<decltype(options.*member)>;
            options.*member = static_cast<Value>(found - words.begin());
          },
          [](const Options& options) {
            const auto index = static_cast<std::size_t>(options.*member);
            return index == 0 ? std::string() : std::string(words[index]);
          }};
}

constexpr std::array<std::string_view, 2> kScales = {"linear", "log"};
constexpr std::array<std::string_view, 9> kSelectors = {"iqr", "normal", "ucv",  "bcv",  "ccv",
                                                        "mcv", "tcv",    "mlcv", "amise"};
constexpr std::array<std::string_view, 2> kKernels = {"gaussian", "uniform"};
constexpr std::array<std::string_view, 5> kAdaptives = {"none", "knn", "knn_undamped", "variable",
                                                        "variable_unscaled"};
constexpr std::array<std::string_view, 2> kBooleans = {"false", "true"};

// Stored options are compared as text, so this order is part of their format.
constexpr std::array kFields = {
    number<&Options::bandwidth, kPositive>("bandwidth"),
    number<&Options::adjust, kPositive>("adjust"),
    number<&Options::lower_limit, kAnyNumber>("lower_limit"),
    number<&Options::upper_limit, kAnyNumber>("upper_limit"),
    choice<&Options::scale, kScales>("scale"),
    choice<&Options::selector, kSelectors>("selector"),
    choice<&Options::kernel, kKernels>("kernel"),
    choice<&Options::adaptive, kAdaptives>("adaptive"),
    number<&Options::k, kNeighbours>("k"),
    choice<&Options::discrete, kBooleans>("discrete"),
    number<&Options::period, kPositive>("period"),
    number<&Options::bandwidth_y, kPositive>("bandwidth_y"),
    number<&Options::period_y, kPositive>("period_y"),
};

const Field& field_named(std::string_view name) {
  for (const Field& field : kFields) {
    if (is_word(name, field.name)) return field;
  }
  throw Error(Fault::bad_argument, "option " + in_quotes(name) + " is not known",
              "The options are: " + listed(kFields, &Field::name) + ".");
}

void refuse_together(const Options& options, std::string_view name,
                     std::initializer_list<std::string_view> others) {
  const std::string value = field_named(name).write(options);
  if (value.empty()) return;
  for (const std::string_view other : others) {
    const std::string other_value = field_named(other).write(options);
    if (other_value.empty()) continue;
    throw Error(Fault::bad_argument,
                std::string(name)
                    .append("=")
                    .append(value)
                    .append(" cannot be combined with ")
                    .append(other)
                    .append("=")
                    .append(other_value),
                "Leave out one of them.");
  }
}

}  // namespace

Options Options::of_first_column() const {
  Options first = *this;
  first.bandwidth_y = first.period_y = std::nullopt;
  return first;
}

double Options::lowest_valid() const {
  const double floor = scale == Scale::log ? Limits::denorm_min() : Limits::lowest();
  return std::max(lower_limit.value_or(floor), floor);
}

double Options::highest_valid() const {
  return std::min(upper_limit.value_or(Limits::max()), Limits::max());
}

void set_option(Options& options, std::string_view name, std::string_view value) {
  const Field& field = field_named(name);
  field.read(options, field.name, trimmed(value));
}

void check_combination(const Options& options) {
  if (options.lower_limit && options.upper_limit && *options.lower_limit > *options.upper_limit) {
    out_of_range("lower_limit", *options.lower_limit,
                 "at most upper_limit, which is " + to_text(*options.upper_limit));
  }
  if (options.scale == Scale::log && options.highest_valid() <= 0) {
    out_of_range("upper_limit", *options.upper_limit, "above 0 on the log scale");
  }
  if (options.k && !options.is_knn()) {
    throw Error(Fault::bad_argument, "k " + to_text(*options.k) + " has no meaning here",
                "Give k only with adaptive => 'knn'.");
  }
  refuse_together(options, "bandwidth", {"selector"});
  if (options.is_knn()) {
    refuse_together(options, "adaptive", {"bandwidth", "adjust", "selector"});
  }
  refuse_together(options, "kernel", {"adaptive"});
  refuse_together(options, "discrete", {"bandwidth", "adjust", "selector", "kernel", "adaptive"});
  refuse_together(options, "period", {"scale", "selector", "kernel", "adaptive", "discrete"});
}

Options parse_options(std::string_view text) {
  Options options;
  std::set<std::string_view> seen;
  for (text = trimmed(text); !text.empty();) {
    const std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos) {
      throw Error(Fault::bad_argument, "option " + in_quotes(trimmed(item)) + " has no value",
                  "Use pdr_options(name => value), or write 'name=value, name=value'.");
    }
    const std::string_view name = field_named(trimmed(item.substr(0, equals))).name;
    if (!seen.insert(name).second) {
      throw Error(Fault::bad_argument, "option " + in_quotes(name) + " is given twice",
                  "Give each option once.");
    }
    set_option(options, name, item.substr(equals + 1));
  }
  check_combination(options);
  return options;
}

std::string_view name_of(Selector selector) {
  return kSelectors[static_cast<std::size_t>(selector)];
}

std::string to_text(const Options& options) {
  std::string text;
  for (const Field& field : kFields) {
    const std::string value = field.write(options);
    if (value.empty()) continue;
    text.append(text.empty() ? "" : ", ").append(field.name).append("=").append(value);
  }
  return text;
}

}  // namespace pdr
