// Judges x among the rows whose `given` is similar.
//
// 1. A Trend follows the centre and the spread of x along `given`, and turns each x into a
// residual.
// 2. The rows are halved by `given` into a few slices of equal size.
// 3. Each slice's residuals get the one-column Fit.
//
// The trend deals with what changes quickly, however tight the relation is. The slices deal with
// the shape of the scatter, and hold the flagged share at the level in every part of `given`.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "core/conditional/trend.hpp"
#include "core/density/circle.hpp"
#include "core/fit/ranges.hpp"
#include "core/joint/points.hpp"

namespace pdr {

class Conditional : public OnHost {
 public:
  struct Rank {
    double rank;  // 0 for an invalid point
    double rows;  // that it was compared with

    // Empty where those are too few to say.
    [[nodiscard]] std::optional<bool> flag(double level) const {
      if (rank > 0 && !can_judge(rows, level)) return std::nullopt;
      return rank <= level;
    }
  };

  // The pairs are valid, and there is at least one. Without counts, each is one row. `places`,
  // unless it is empty, receives each pair's place in ranks().
  Conditional(Doubles xs, Doubles givens, Doubles counts, const Options& options,
              std::span<Index> places = {});

  // Of any (x, given), fitted or new.
  Rank rank(Point2d p);
  // The same for all the distinct fitted pairs. It keeps one slice's fit in memory at a time.
  [[nodiscard]] Vector<Rank> ranks() const;

  // The rows that a value is compared with there.
  [[nodiscard]] double rows_near(double given) const;

  // The Most Probable Range of x. It is empty where no rows have a `given` anywhere near.
  // With a limit on its pieces, the time does not grow with those of the whole range.
  Ranges most_probable_range(double given, double fraction, std::size_t most_pieces = SIZE_MAX);

  // How far a valid x lies above the trend, in spreads. It is empty where no rows have a `given`
  // anywhere near, and for the heap.
  [[nodiscard]] std::optional<double> deviation(Point2d p) const;
  // The x that has this deviation.
  [[nodiscard]] double value_at(double given, double deviation) const;

 private:
  // A column's values as places on a line: logarithms, or angles with their circle cut open.
  struct Line {
    Line(Doubles values, Doubles counts, std::optional<double> period, bool is_log);
    [[nodiscard]] double position_of(double value) const;
    [[nodiscard]] double value_at(double position) const;

    bool is_log;
    std::optional<Circle> circle;
    double middle = 0;  // the angle opposite the cut
  };

  struct SliceFit : OnHost {
    SliceFit(Tally residuals, const Options& options)
        : tally(std::move(residuals)), fit(tally.sample(), options) {}
    const Ranges& range_of(double fraction, std::size_t most_pieces);

    Tally tally;
    Fit fit;
    // Of the residuals, by fraction and limit on the pieces.
    Vector<std::pair<std::pair<double, std::size_t>, Ranges>> ranges;
  };

  // The pairs from `first` up to `end`.
  struct Slice {
    std::size_t first;
    std::size_t end;
    double rows;
    double heap_rows;  // 0 unless the heap is common enough here to be set aside
    double unit = 1;   // the spread in its middle, which keeps its residuals in the units of x
    std::unique_ptr<SliceFit> fitted = nullptr;
  };

  [[nodiscard]] Doubles givens() const { return pairs_.xs; }
  [[nodiscard]] Doubles positions() const { return pairs_.ys; }
  [[nodiscard]] bool is_set_aside(const Slice& slice, double position) const {
    return slice.heap_rows > 0 && position == heap_;
  }

  void add_slices(std::size_t first, std::size_t end, double rows, int halvings);
  [[nodiscard]] Trend fit_trend(std::span<const Index> sample) const;
  [[nodiscard]] std::unique_ptr<SliceFit> fit_slice(const Slice& slice,
                                                    Vector<double>& residuals) const;
  Slice& slice_at(double given);
  template <class RankAmongRest>
  Rank rank_in(const Slice& slice, double given, std::optional<double> residual,
               RankAmongRest rank_among_rest) const;

  Options options_;
  ValidPoints valid_;
  Line x_line_;
  Line given_line_;
  std::ranges::minmax_result<double> observed_;  // of x
  int decimals_;                                 // of x
  Points pairs_;                // (given, x) on their lines, and so in the order of `given`
  std::optional<double> heap_;  // the position of a far commoner x than any other, such as 0
  Vector<Slice> slices_;
  Vector<double> slice_ends_;  // in `given`, of each but the last
  std::optional<Trend> trend_;
};

}  // namespace pdr
