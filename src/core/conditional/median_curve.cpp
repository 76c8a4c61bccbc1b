#include "core/conditional/median_curve.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/math.hpp"
#include "core/tally/sort.hpp"

namespace pdr {
namespace {

constexpr std::size_t kFewestInGroup = 5;  // so that two errors cannot move a group's median
constexpr std::size_t kFewestInPiece = MedianCurve::kMostTerms * kFewestInGroup;
// In a smaller piece the signs say too little, so the sizes of the residuals count as well.
constexpr std::size_t kFewestForSigns = 128;

// The rows from `first` up to `end`.
struct Run {
  std::size_t first;
  std::size_t end;
  [[nodiscard]] std::size_t size() const { return end - first; }
};

}  // namespace

double parting(double lower, double higher) {
  const double middle = std::midpoint(lower, higher);
  return middle < higher ? middle : lower;
}

class MedianCurve::Builder {
 public:
  Builder(MedianCurve& curve, Doubles positions, Doubles values)
      : curve_(curve),
        positions_(positions),
        values_(values),
        ties_(positions.size() + 1),
        residuals_(positions.size()),
        above_(positions.size() + 1),
        below_(positions.size() + 1) {
    for (std::size_t first = 0, end = 0; first < positions.size(); first = end) {
      while (end < positions.size() && positions[end] == positions[first]) ++end;
      for (std::size_t i = first; i < end; ++i) ties_[i] = i - first <= end - i ? first : end;
    }
    ties_.back() = positions.size();
  }

  // NOLINTNEXTLINE(misc-no-recursion): a part has at most three quarters of the positions
  void add(Run run) {
    Piece best = constant(run);
    const std::optional<std::size_t> cut = cut_of(run);
    bool fits = signs_look_random(run);
    const bool is_small = run.size() < kFewestForSigns;
    double best_error = is_small || !fits ? typical_error(run) : 0;
    const std::size_t most_terms = curve_.settings_.is_spread ? 2 : kMostTerms;
    for (std::size_t terms = 2; terms <= most_terms && (is_small || !fits); ++terms) {
      const std::optional<Piece> piece = polynomial(run, terms, best);
      if (!piece) break;
      const double error = typical_error(run);
      const bool passes = signs_look_random(run);
      const double by_chance = 1 + 4 / std::sqrt(static_cast<double>(run.size()));
      if (error * by_chance < best_error || (!fits && (passes || error < best_error))) {
        best = *piece;
        best_error = error;
        fits = passes;
      }
    }
    if (!fits && cut) {
      add({run.first, *cut});
      curve_.ends_.push_back(parting(positions_[*cut - 1], positions_[*cut]));
      add({*cut, run.end});
      return;
    }
    const std::size_t strays = std::min(kFewestInGroup - 2, run.size() / 8);
    best.first = positions_[run.first + strays];
    best.last = positions_[run.end - 1 - strays];
    curve_.pieces_.push_back(best);
  }

 private:
  // The nearest row that starts a position, so that rows with one position are never parted.
  [[nodiscard]] std::size_t boundary_near(std::size_t row) const { return ties_[row]; }

  // The quantile of some rows' numbers, after a change to each.
  template <class Change = std::identity>
  double quantile_of(Doubles numbers, Run run, double p, Change change = {}) {
    poll();
    scratch_.resize(run.size());
    for (std::size_t i = 0; i < run.size(); ++i) scratch_[i] = change(numbers[run.first + i]);
    sort_values(scratch_);
    return scratch_[static_cast<std::size_t>(p * static_cast<double>(run.size() - 1))];
  }

  double typical_error(Run run) {
    return quantile_of(residuals_, run, 0.75, [](double r) { return std::abs(r); });
  }

  // Finds the residuals, and counts those of each sign from the start of the run.
  void compare(Run run, const Piece& piece) {
    above_[run.first] = below_[run.first] = 0;
    for (std::size_t i = run.first; i < run.end; ++i) {
      const double r = residuals_[i] = curve_.residual(piece, values_[i], piece.at(positions_[i]));
      above_[i + 1] = above_[i] + (r > 0 ? 1 : 0);
      below_[i + 1] = below_[i] + (r < 0 ? 1 : 0);
    }
  }

  // Twice the rows by which one sign holds more than half of a run.
  [[nodiscard]] double imbalance(Run run) const {
    const Index most =
        std::max(above_[run.end] - above_[run.first], below_[run.end] - below_[run.first]);
    return 2.0 * most - static_cast<double>(run.size());
  }

  Piece constant(Run run) {
    Piece piece;
    piece.nodes[0] = positions_[std::midpoint(run.first, run.end - 1)];
    piece.values[0] = quantile_of(values_, run, 0.5);
    piece.rows[0] = static_cast<double>(run.size());
    compare(run, piece);
    return piece;
  }

  // Empty where the run has too few positions. The search starts from a simpler piece.
  std::optional<Piece> polynomial(Run run, std::size_t terms, const Piece& simpler) {
    constexpr int kMostSteps = 12;
    constexpr int kFullSteps = 4;  // then half steps, which end a swing to and fro
    std::array<Run, kMostTerms> groups{};
    Piece piece{.terms = terms};
    for (std::size_t k = 0, first = run.first; k < terms; first = groups[k++].end) {
      groups[k] = {first, boundary_near(first + (run.end - first) / (terms - k))};
      if (groups[k].size() < kFewestInGroup) return std::nullopt;
      piece.nodes[k] = positions_[std::midpoint(first, groups[k].end - 1)];
      piece.values[k] = simpler.at(piece.nodes[k]);
      piece.rows[k] = static_cast<double>(groups[k].size());
    }
    compare(run, piece);
    const auto is_balanced = [&](Run group) {
      return imbalance(group) <= 1 + std::sqrt(static_cast<double>(group.size())) / 4;
    };
    for (int step = 0; step < kMostSteps; ++step) {
      for (std::size_t k = 0; k < terms; ++k) {
        const double move = quantile_of(residuals_, groups[k], 0.5) * (step < kFullSteps ? 1 : 0.5);
        piece.values[k] = saturated(piece.values[k] + move);
      }
      if (curve_.settings_.is_spread) {
        piece.least = std::min(piece.values[0], piece.values[1]) / 4;
        if (!(piece.least > 0)) return std::nullopt;
      }
      compare(run, piece);
      if (std::ranges::all_of(groups, is_balanced)) break;
    }
    return piece;
  }

  // Whether no stretch of the run has more residuals of one sign than chance allows. The limits
  // are in standard deviations, and allow for the number of stretches of each length.
  [[nodiscard]] bool signs_look_random(Run run) const {
    constexpr double kLimitAtEnds = 3.2;
    const auto rows = static_cast<double>(run.size());
    const auto is_lopsided = [&](std::size_t first, std::size_t length, double limit) {
      const Run stretch{boundary_near(first), boundary_near(first + length)};
      const auto size = static_cast<double>(stretch.size());
      const double excess = imbalance(stretch);
      return excess > 0 && excess * excess > limit * limit * size * std::max(0.5, 1 - size / rows);
    };
    for (std::size_t length = (run.size() + 1) / 2; length >= kFewestInGroup;
         length = length * 3 / 4) {
      if (is_lopsided(run.first, length, kLimitAtEnds) ||
          is_lopsided(run.end - length, length, kLimitAtEnds)) {
        return false;
      }
      const double limit = std::sqrt(12 + 2 * math::log(rows / static_cast<double>(length)));
      if (limit * limit > 2 * static_cast<double>(length)) continue;
      for (std::size_t first = run.first; first + length < run.end; first += length / 3) {
        if (is_lopsided(first, length, limit)) return false;
      }
    }
    return true;
  }

  // Where the rows cross their common median most clearly, which finds a step if there is one.
  // It looks in the middle half, and further out only if all of that has one position.
  [[nodiscard]] std::optional<std::size_t> cut_of(Run run) const {
    const auto lead = [&](std::size_t row) {
      return static_cast<double>(above_[row]) - static_cast<double>(below_[row]);
    };
    const double mean = lead(run.end) / static_cast<double>(run.size());
    std::optional<std::size_t> best;
    double clearest = -1;
    for (std::size_t row = run.first + run.size() / 4; row < run.end - run.size() / 4; ++row) {
      const std::size_t cut = boundary_near(row);
      if (cut - run.first < kFewestInPiece || run.end - cut < kFewestInPiece) continue;
      const double clarity = std::abs(lead(cut) - mean * static_cast<double>(cut - run.first));
      if (clarity <= clearest) continue;
      clearest = clarity;
      best = cut;
    }
    return best;
  }

  MedianCurve& curve_;
  Doubles positions_;
  Doubles values_;
  Vector<Index> ties_;
  Vector<double> residuals_;  // from the piece that was last compared
  Vector<Index> above_;
  Vector<Index> below_;
  Vector<double> scratch_;
};

MedianCurve::MedianCurve(Doubles positions, Doubles values, const Settings& settings)
    : settings_(settings) {
  Builder(*this, positions, values).add({0, positions.size()});
}

}  // namespace pdr
