#include "core/fit/cutoffs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace pdr {
namespace {

// Walks up the axis, and adds each stretch whose flag is sure to the ranges for that flag.
class Sweep {
 public:
  Sweep(Fit& fit, double level, Ranges& unflagged, Ranges& flagged)
      : fit_(fit), estimator_(fit.estimator()), ranges_{&unflagged, &flagged} {
    const Tie tie = fit.ranking().tie_at_level(level);
    threshold_ = fit.ranking().flag_threshold(tie, level);
    flagged_under_ = tie.lowest - 2 * tie_width(tie.lowest);
    unflagged_over_ = tie.highest + 2 * tie_width(tie.highest);
    // Where even isolated values are not flagged, no bound on a sum settles anything.
    const std::size_t size = fit.sample().size();
    if (flagged_under_ > 0) tries_left_ = std::min<std::size_t>(size, 400) + size / 8;
  }

  void run() {
    const Doubles x = fit_.sample().values;
    const Doubles scores = estimator_.scores();
    const auto flagged_before = [&](std::size_t i) {
      return estimator_.ceiling_before(i) < flagged_under_;
    };
    if (flagged_before(0)) add(fit_.options().lowest_valid(), before(x.front()), true);
    std::size_t last = 0;  // of the run of values that have the same flag as value i
    for (std::size_t i = 0; i < x.size(); poll_at(++i)) {
      const bool flag = scores[i] < threshold_;
      last = std::max(last, i);
      while (last + 1 < x.size() && (scores[last + 1] < threshold_) == flag) poll_at(++last);
      const std::size_t first = i;
      if (flag) {
        while (i < last && flagged_before(i + 1)) poll_at(++i);
      } else {
        i = estimator_.first_doubtful_gap(i, last, unflagged_over_);
      }
      add(x[first], x[i], flag);
      if (i + 1 < x.size()) halve(after(x[i]), before(x[i + 1]), kMostHalvings);
    }
    if (flagged_before(x.size())) add(after(x.back()), fit_.options().highest_valid(), true);
    close();
  }

 private:
  static constexpr int kMostHalvings = 10;

  static double before(double x) { return std::nextafter(x, -HUGE_VAL); }
  static double after(double x) { return std::nextafter(x, HUGE_VAL); }

  // Narrows the doubt about the new values from low to high, which lie between two fitted ones.
  void halve(double low, double high, int halvings) {
    if (low > high || tries_left_ == 0) return;
    --tries_left_;
    const auto scores = estimator_.bracket_between(fit_.position_of(low), fit_.position_of(high));
    if (scores.high < flagged_under_) return add(low, high, true);
    if (scores.low > unflagged_over_) return add(low, high, false);
    if (halvings == 0 || !std::isfinite(scores.high)) return;
    const double middle = std::midpoint(low, high);
    halve(low, middle, halvings - 1);
    halve(after(middle), high, halvings - 1);
  }

  void add(double low, double high, bool flag) {
    if (low > high) return;
    if (!open_ || open_->flag != flag || after(open_->high) != low) {
      close();
      open_ = {low, high, flag};
    }
    open_->high = high;
  }

  void close() {
    if (open_) ranges_[open_->flag ? 1 : 0]->add(open_->low, open_->high);
  }

  struct Stretch {
    double low;
    double high;
    bool flag;
  };

  Fit& fit_;
  Estimator& estimator_;
  std::array<Ranges*, 2> ranges_;
  double threshold_;       // a fitted value is flagged below this score
  double flagged_under_;   // a new value is surely flagged below this score
  double unflagged_over_;  // a new value is surely not flagged above this score
  std::size_t tries_left_ = 0;
  std::optional<Stretch> open_;
};

}  // namespace

Cutoffs::Cutoffs(Fit& fit, double level)
    : level_(level),
      rows_(fit.sample().rows),
      lowest_(fit.options().lowest_valid()),
      highest_(fit.options().highest_valid()) {
  check_level(level);
  if (can_judge()) Sweep(fit, level, unflagged_, flagged_).run();
}

Cutoffs::Cutoffs(ByteReader& reader)
    : level_(reader.real()), rows_(reader.real()), lowest_(reader.real()), highest_(reader.real()) {
  for (Ranges* ranges : {&unflagged_, &flagged_}) {
    for (std::uint64_t left = reader.number(); left > 0; --left) {
      const double low = reader.real();
      const double high = reader.real();
      if (!(low <= high) || (ranges->size() > 0 && low <= ranges->highs.back())) {
        damaged("its cut-offs are out of order");
      }
      ranges->add(low, high);
    }
  }
}

void Cutoffs::write(ByteWriter& writer) const {
  for (const double number : {level_, rows_, lowest_, highest_}) writer.put_real(number);
  for (const Ranges* ranges : {&unflagged_, &flagged_}) {
    writer.put_number(ranges->size());
    for (std::size_t i = 0; i < ranges->size(); ++i) {
      writer.put_real(ranges->lows[i]);
      writer.put_real(ranges->highs[i]);
    }
  }
}

}  // namespace pdr
