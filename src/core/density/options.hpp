#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pdr {

enum class Scale : std::uint8_t { linear, log };
enum class Selector : std::uint8_t { iqr, normal, ucv, bcv, ccv, mcv, tcv, mlcv, amise };
enum class Kernel : std::uint8_t { gaussian, uniform };
enum class Adaptive : std::uint8_t { none, knn, knn_undamped, variable, variable_unscaled };

// Every setting of a fit. Its canonical text, such as "lower_limit=0, scale=log", is also its
// stored form, so equal options have equal bytes.
struct Options {
  std::optional<double> bandwidth;
  std::optional<double> adjust;
  std::optional<double> lower_limit;
  std::optional<double> upper_limit;
  Scale scale = Scale::linear;
  Selector selector = Selector::iqr;
  Kernel kernel = Kernel::gaussian;
  Adaptive adaptive = Adaptive::none;
  bool discrete = false;
  std::optional<double> k;
  std::optional<double> period;
  std::optional<double> bandwidth_y;
  std::optional<double> period_y;

  bool operator==(const Options&) const = default;

  [[nodiscard]] bool is_knn() const {
    return adaptive == Adaptive::knn || adaptive == Adaptive::knn_undamped;
  }

  // Of the second column. `period` wraps it too, unless it has its own.
  [[nodiscard]] std::optional<double> second_period() const { return period_y ? period_y : period; }

  // Those that apply to the first of two columns by itself.
  [[nodiscard]] Options of_first_column() const;

  // Values are valid from the lowest to the highest, inclusive.
  [[nodiscard]] double lowest_valid() const;
  [[nodiscard]] double highest_valid() const;
};

// Reads "name=value, ...", and throws on anything unknown, out of range or contradictory.
Options parse_options(std::string_view text);
std::string to_text(const Options& options);
std::string_view name_of(Selector selector);

// The steps of parse_options(), for callers that have the names and values apart.
void set_option(Options& options, std::string_view name, std::string_view value);
void check_combination(const Options& options);

}  // namespace pdr
