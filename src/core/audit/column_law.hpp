// What a column of numbers is like by itself, and how surprising a value is in it.
//
// A value that most rows have, and a zero among positive values, are counted apart. The rest are
// split into clusters at wide gaps, and each cluster gets a Tail on either side. A value's score
// is its lowest in any cluster. Clusters that may be errors in bulk give no such cover.
#pragma once

#include <optional>

#include "core/audit/finding.hpp"
#include "core/audit/tail.hpp"

namespace pdr {

// Whether a value is one that people write for "unknown", such as -1, 999 or 99.9.
bool looks_made_up(double value);

class ColumnLaw {
 public:
  struct Settings {
    bool grows = false;   // as dates do, so that later values will lie above all of these
    bool is_log = false;  // the user says that it is positive and spans magnitudes
  };

  enum class Standing : std::uint8_t {
    plain,        // it is as suspect as its score says
    doubtful,     // one of many that may all be sound or all be wrong
    foreign,      // a rare zero, or the wrong sign, which no context excuses
    placeholder,  // a far value that is repeated
  };

  struct Opinion {
    double score;
    Standing standing = Standing::plain;
  };

  // A common zero that stands apart, or a far cluster of several percent.
  struct Doubt {
    Span values;
    double median;
    double share;
    bool is_notable = true;  // false for a zero that the other values come fairly near to
    void members(auto& archive) { archive(values, median, share, is_notable); }
  };

  // No value within ordinary() scores more than this.
  static constexpr double kOrdinary = 2;

  ColumnLaw() = default;
  // The sample is not empty.
  explicit ColumnLaw(const Sample& sample, const Settings& settings);

  // For a finite value.
  [[nodiscard]] Opinion judge(double x) const;

  // The values that score at most this, in a few ascending spans.
  [[nodiscard]] Vector<Span> spans_within(double score) const;

  [[nodiscard]] std::span<const Doubt> doubts() const { return doubts_; }
  // A sound value that stands outside the law of the others: one that most rows have, or a zero
  // that is far commoner than the values next to it.
  [[nodiscard]] std::optional<double> heap() const { return heap_; }
  // 1 or -1 if all sound values but 0 have that sign, and otherwise 0.
  [[nodiscard]] double sign() const { return has_one_sign_ ? sign_ : 0; }
  // The values of one sign that the middle reaches through stretches that all hold several rows.
  [[nodiscard]] Span unbroken() const { return unbroken_; }
  [[nodiscard]] double step() const { return step_; }  // that the values were rounded to
  [[nodiscard]] double median() const;                 // of the largest cluster

  void members(auto& archive) {
    archive(sign_, has_one_sign_, step_, prevailing_, heap_, zero_score_, clusters_, doubts_,
            placeholders_, unbroken_);
  }
  void check() const;

 private:
  // Its tails are of the values times sign_. With one sign, the low tail is of their logarithms.
  struct Cluster {
    double rarity;  // -log10 of its share of the rows
    Tail low;
    Tail high;
    void members(auto& archive) { archive(rarity, low, high); }
  };

  class Builder;

  [[nodiscard]] double score_in(const Cluster& cluster, double y) const;
  [[nodiscard]] double score_in_clusters(double y) const;

  double sign_ = 1;
  bool has_one_sign_ = false;
  double step_ = 0;
  std::optional<double> prevailing_;
  std::optional<double> heap_;
  double zero_score_ = 0;     // with one sign
  Vector<Cluster> clusters_;  // the largest first
  Vector<Doubt> doubts_;
  Vector<double> placeholders_;
  Span unbroken_ = {0, 0};
};

}  // namespace pdr
