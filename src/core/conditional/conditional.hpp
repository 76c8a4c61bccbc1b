#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "core/conditional/strip.hpp"
#include "core/fit/ranges.hpp"
#include "core/joint/fit.hpp"

namespace pdr {

// Judges x among the rows whose y, the `given`, is similar: each row counts with the weight of
// its kernel on y. Ranks are right to 0.002.
//
// The first question about a stretch of `given` takes a pass over the rows near it. After that a
// rank takes a fraction of a microsecond, and a range a few.
class Conditional : public OnHost {
 public:
  struct Rank {
    double rank;  // 0 for an invalid point
    double rows;  // the sum of the weights

    // Empty where too few rows are near to say.
    [[nodiscard]] std::optional<bool> flag(double level) const {
      if (rank > 0 && !can_judge(rows, level)) return std::nullopt;
      return rank <= level;
    }
  };

  // The fit must outlive this object.
  explicit Conditional(JointFit& fit) : fit_(fit) {}

  // Of any (x, given), fitted or new.
  Rank rank(Point2d p);

  // The same for each of the fit's points. It keeps one strip in memory at a time.
  Vector<Rank> ranks();

  // The flags that those ranks give, but sooner.
  enum class Flag : std::uint8_t { no, yes, too_few_rows };
  struct Flags {
    Vector<Flag> each;
    double fewest_rows = HUGE_VAL;  // near any point that has too few
  };
  Flags flags(double level);

  // The Most Probable Range of x. It is empty where `given` is not finite, or the rows near it
  // weigh less than half a row.
  Ranges most_probable_range(double given, double fraction);

 private:
  template <class Key, class Value>
  using Map = std::map<Key, Value, std::less<>, Allocator<std::pair<const Key, Value>>>;

  template <class Settle, class Visit>
  void for_each_part(Settle settle, Visit visit);

  Vector<chebyshev::Series> weights_near(Axis::Cell y);
  Strip& strip_at(Axis::Cell y);
  [[nodiscard]] bool is_slight(std::size_t i, double count, double rows) const;
  Rank rank_of_fitted(Strip& strip, const Strip::Slice& slice, std::size_t i, double count);
  Rank rank_of_new(Strip& strip, const Strip::Slice& slice, Point2d position);
  Rank rank_of_lone(Strip& strip, const Strip::Slice& slice, double given, double score);
  Ranges find_range(double given, double fraction);
  bool sinks_between(std::size_t left, std::size_t right, double given, double least);

  JointFit& fit_;
  Map<Axis::Cell, Strip> strips_;
  Map<Axis::Cell, chebyshev::Series> moments_;
  std::optional<Vector<std::pair<double, double>>> lone_;  // (given, score), ascending
  Map<double, double> weight_below_lone_;                  // by given
  Map<std::pair<double, double>, Ranges> ranges_;          // by given and fraction
  double rounding_step_ = 0;
};

}  // namespace pdr
