#pragma once

#include <optional>
#include <string_view>

#include "core/base/bytes.hpp"
#include "core/bias/scores.hpp"
#include "core/tally/texts.hpp"

namespace pdr {

// A categorical confounder, such as taxonomy, whose rows come one at a time: whether its categories
// differ between the sample and the other rows, and whether they go with a value.
class CategoryBias {
 public:
  // NaN stands for a figure that is not defined.
  struct Test {
    double sample_rows;
    double other_rows;
    double distance;  // the largest difference between the sides in the share of any categories
    double log_p;     // of Pearson's chi-squared test
  };

  // A row whose x is not finite counts in the test, but not in the correlation ratio.
  void add(std::string_view category, double x, bool in_sample);

  [[nodiscard]] Test test() const;

  // The root of the share of x's variance within the sides that the categories explain, beyond what
  // as many categories explain by chance (Kelley's epsilon). Empty if x does not vary, or no
  // category has two rows on a side.
  [[nodiscard]] std::optional<double> correlation_ratio(Scores scores) const;

  void write(ByteWriter& writer) const;
  void merge(ByteReader& reader);

 private:
  Index number_of(std::string_view category);
  void keep(Index category, double x, int side);

  Dictionary names_;
  Sides counts_;  // of each category
  Sides xs_;
  std::array<Vector<Index>, 2> categories_;  // of each x
};

}  // namespace pdr
