#include "core/audit/column_law.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/math.hpp"
#include "core/base/saturated.hpp"
#include "core/base/text.hpp"
#include "core/density/resolution.hpp"
#include "core/tally/statistics.hpp"

namespace pdr {
namespace {

constexpr double kFar = 7;       // the score of a value that sound tails do not reach
constexpr double kForeign = 12;  // and of a zero or a sign that does not belong
constexpr double kLeastShape = 0.01;
constexpr double kLeastClusterShare = 0.02;
constexpr double kFewestInCluster = 10;
constexpr double kMostDoubtfulShare = 0.15;  // a larger cluster is a second mode
constexpr std::size_t kMostClusters = 12;
constexpr std::size_t kMostPlaceholders = 16;
constexpr double kTiniest = std::numeric_limits<double>::denorm_min();

}  // namespace

bool looks_made_up(double value) {
  const std::string text = to_text(std::abs(value));
  const std::size_t nines = std::ranges::count(text, '9');
  const std::size_t others = text.size() - nines - std::ranges::count(text, '.');
  return value == -1 || (others == 0 && nines >= 2) ||
         (others == 1 && nines >= 3 && text.ends_with("999") && text[0] != '0');
}

namespace {

double rarity_of(double share) { return -decades_in(share); }

std::size_t commonest_in(const Sample& sample) {
  return std::ranges::max_element(sample.counts) - sample.counts.begin();
}

double rows_within(const Sample& sample, double low, double high) {
  return sample.within(low, high).rows;
}

// The sample's values times a sign, less those that fail a test.
template <class Keep>
Tally filtered(const Sample& sample, double sign, Keep keep) {
  Tally kept;
  for (std::size_t k = 0; k < sample.size(); poll_at(++k)) {
    const std::size_t i = sign > 0 ? k : sample.size() - 1 - k;
    if (!keep(sample.values[i])) continue;
    kept.values.push_back(sign * sample.values[i] + 0.0);
    kept.counts.push_back(sample.counts[i]);
    kept.rows += sample.counts[i];
  }
  return kept;
}

// Whether zero is a natural floor. It is if the values keep well clear of it, or if they lean away
// from it and any negative ones do not simply continue the tail.
bool is_positive(const Sample& sample, bool has_prevailing_zero) {
  const Sample positive = sample.within(kTiniest, HUGE_VAL);
  const Sample negative = sample.within(-HUGE_VAL, -kTiniest);
  if (positive.size() < (has_prevailing_zero ? 1 : 8)) return false;
  const auto q = [&](double p) { return quantile(positive, p); };
  const bool keeps_clear = q(0.01) > 0.45 * q(0.5) || q(0.1) > 0.72 * q(0.5);
  const bool leans_away = q(0.95) - q(0.5) > 1.3 * (q(0.5) - q(0.05));
  const bool has_heap_at_zero =
      rows_within(sample, 0, 0) > 10 + rows_within(positive, 0, q(0.5) / 4);
  if (negative.empty()) return keeps_clear || leans_away || has_prevailing_zero || has_heap_at_zero;
  if (!keeps_clear && !leans_away) return false;
  const double mirrored = rows_within(positive, 0, -quantile(negative, 0.5));
  if (negative.size() <= 2) return true;
  return negative.rows < 0.02 * sample.rows && (keeps_clear || mirrored > 20 * negative.rows);
}

// The places at which the values thin out many times over, from one half percent to the next.
Vector<double> gaps_in(const Sample& sample, double step) {
  constexpr double kWider = 8;
  constexpr std::size_t kSide = 4;
  const auto cells = static_cast<std::size_t>(std::min(sample.rows / 2.5, 200.0));
  const Quantiles quantiles(sample, step);
  Vector<double> q;
  for (std::size_t i = 0; i <= cells; ++i) {
    q.push_back(quantiles((static_cast<double>(i) + 0.25) / (static_cast<double>(cells) + 0.5)));
  }
  Vector<double> cuts;
  // The width of the next few cells from one place to another, where there are enough of them.
  const auto width = [&](std::size_t from, std::size_t to) {
    return to - from + 1 < kSide ? HUGE_VAL : std::max(q[to] - q[from], step);
  };
  for (std::size_t i = 0; i < cells; ++i) {
    const double below = width(i - std::min(i, kSide), i);
    const double above = width(i + 1, std::min(i + 1 + kSide, cells));
    if (!(q[i + 1] - q[i] > kWider * std::min(below, above))) continue;
    cuts.push_back(below < above ? q[i] + kWider / 2 * below : q[i + 1] - kWider / 2 * above);
  }
  return cuts;
}

// The sample in parts that are large enough to be clusters, the largest first.
Vector<Sample> parts_of(const Sample& sample, double step) {
  const double fewest = std::max(std::clamp(std::sqrt(sample.rows) / 1.5, 4.0, kFewestInCluster),
                                 kLeastClusterShare * sample.rows);
  Vector<Sample> parts;
  double from = -HUGE_VAL;
  for (const double cut : gaps_in(sample, step)) {
    const Sample part = sample.within(from, cut);
    const double next = std::nextafter(cut, HUGE_VAL);
    if (part.rows < fewest || rows_within(sample, next, HUGE_VAL) < fewest) continue;
    parts.push_back(part);
    from = next;
  }
  parts.push_back(sample.within(from, HUGE_VAL));
  if (parts.size() > kMostClusters) return {sample};  // they are scattered, and not clustered
  std::ranges::stable_sort(parts, std::greater(), &Sample::rows);
  return parts;
}

bool is_one_value(const Sample& part) { return part.counts[commonest_in(part)] > 0.8 * part.rows; }

}  // namespace

class ColumnLaw::Builder {
 public:
  Builder(ColumnLaw& law, const Sample& sample, const Settings& settings)
      : law_(law), sample_(sample), settings_(settings) {}

  void build() {
    find_prevailing();
    const auto is_rest = [&](double x) { return x != law_.prevailing_; };
    law_.step_ = saturated(rounding_step(sample_));
    if (rows_within(sample_, -HUGE_VAL, -kTiniest) > rows_within(sample_, kTiniest, HUGE_VAL)) {
      law_.sign_ = -1;
    }
    Tally rest = filtered(sample_, law_.sign_, is_rest);
    law_.has_one_sign_ =
        settings_.is_log ? rest.values.back() > 0
                         : !settings_.grows && is_positive(rest.sample(), law_.prevailing_ == 0);
    const Sample body = rest.sample().within(law_.has_one_sign_ ? kTiniest : -HUGE_VAL, HUGE_VAL);
    law_.step_ = std::min(law_.step_, saturated(rounding_step(body)));
    add_clusters(body);
    if (law_.has_one_sign_) {
      judge_zero(body);
      find_unbroken(body);
    }
    find_placeholders(body);
  }

 private:
  void find_prevailing() {
    const std::size_t i = commonest_in(sample_);
    const double others = sample_.rows - sample_.counts[i];
    const double fewest = sample_.values[i] == 0 ? 1 : std::max(10.0, 0.002 * sample_.rows);
    if (others <= sample_.counts[i] && others >= fewest)
      law_.heap_ = law_.prevailing_ = sample_.values[i];
  }

  [[nodiscard]] Cluster cluster_of(const Sample& part) const {
    const Quantiles q(part, law_.step_);
    double least =
        std::max({law_.step_ / 2, saturated(q(0.75) - q(0.25)) * 0.1, std::abs(q(0.5)) * 1e-9});
    if (law_.prevailing_)
      least = std::max(least, std::abs(q(0.5) - law_.sign_ * *law_.prevailing_) / 8);
    const double ahead = settings_.grows ? saturated(q(0.95) - q(0.05)) / 8 : 0;
    // One value says nothing of how far the others may lie, and a handful say little.
    const double least_shape = part.counts[commonest_in(part)] > 0.9 * part.rows
                                   ? 0.8
                                   : std::clamp(3 / part.rows, kLeastShape, 0.8);
    Cluster cluster{rarity_of(part.rows / sample_.rows), {}, {}};
    cluster.high = Tail([&](double p) { return q(1 - p); }, part.rows,
                        {std::max(least, ahead), least_shape, 1});
    if (law_.has_one_sign_) {
      const auto logarithm = [&](double p) {
        return -math::log(std::max(q(p), part.values[0] / 2 + kTiniest));
      };
      cluster.low = Tail(logarithm, part.rows,
                         {std::min(1.0, least / std::max(q(0.1), kTiniest)),
                          std::clamp(3 / part.rows, kLeastShape, 0.8), 0.08});
    } else {
      cluster.low = Tail([&](double p) { return -q(p); }, part.rows, {least, least_shape, 1});
    }
    return cluster;
  }

  // Each part is judged by the larger ones that have proved sound.
  void add_clusters(const Sample& body) {
    Vector<Sample> parts = parts_of(body, law_.step_);
    // A bulk with some spread comes first, since a placeholder may be commoner than any one mode.
    const auto bulk = std::ranges::find_if(parts, [&](const Sample& part) {
      return part.size() >= 4 && !is_one_value(part) && 3 * part.rows > parts[0].rows;
    });
    has_bulk_ = bulk != parts.end();
    if (has_bulk_) std::rotate(parts.begin(), bulk, bulk + 1);
    for (const Sample& part : parts) {
      const double middle = quantile(part, 0.5);
      // A crowd is out of place where one value would not yet be.
      const double far = is_one_value(part) ? kFar : kFar - 1.5;
      const auto is_far = [&](double p) {
        return law_.score_in_clusters(quantile(part, p)) >= far;
      };
      if (has_bulk_ && !law_.clusters_.empty() && is_far(0.05) && is_far(0.95) &&
          !lies_between(middle, parts, part)) {
        if (is_one_value(part)) continue;  // a placeholder
        if (part.rows < kMostDoubtfulShare * body.rows) {
          add_doubt(part, middle);
          continue;
        }
      }
      law_.clusters_.push_back(cluster_of(part));
    }
  }

  // Among several modes, one more of a like distance is no surprise.
  [[nodiscard]] static bool lies_between(double middle, std::span<const Sample> parts,
                                         const Sample& own) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Sample& part : parts) {
      if (&part == &own || (is_one_value(part) && parts.size() <= 3)) continue;
      low = std::min(low, quantile(part, 0.5));
      high = std::max(high, quantile(part, 0.5));
    }
    return middle > low - (high - low) && middle < high + (high - low) && parts.size() > 3;
  }

  void add_doubt(const Sample& part, double middle) {
    const Cluster cluster = cluster_of(part);
    const double low = cluster.low.reach(3);
    const double slack = cluster.high.reach(3) - middle;
    const auto [from, to] = std::minmax(
        {law_.sign_ * std::min(law_.has_one_sign_ ? math::exp(-low) / 2 : -low,
                               part.values[0] > middle - 3 * slack ? part.values[0] : middle),
         law_.sign_ * (middle + 2 * slack)});
    law_.doubts_.push_back(
        {{saturated(from), saturated(to)}, law_.sign_ * middle, part.rows / sample_.rows});
  }

  // Zero belongs if the values run down to it, or if most rows have it.
  void judge_zero(const Sample& body) {
    constexpr double kCommon = 0.01;
    const double zeros = rows_within(sample_, 0, 0);
    const double lowest = quantile(body, 0.005);
    const bool stands_apart = lowest > 3.5 * law_.step_ && lowest > 0.05 * quantile(body, 0.5);
    const double share = std::max(zeros, 0.5) / sample_.rows;
    law_.zero_score_ = stands_apart && law_.prevailing_ != 0 ? kForeign : rarity_of(share);
    const double next = std::ranges::max(body.counts.first(std::min<std::size_t>(body.size(), 3)));
    if (!law_.heap_ && !stands_apart && share >= kCommon && zeros > 5 * (next + 2)) law_.heap_ = 0;
    if (law_.zero_score_ == kForeign && share >= kCommon && zeros >= kFewestInCluster) {
      const bool is_notable = lowest > 0.2 * quantile(body, 0.5);
      law_.doubts_.push_back({{0, 0}, 0, share, is_notable});
      if (!is_notable) law_.zero_score_ = kFar / 2;
    }
  }

  void find_unbroken(const Sample& body) {
    constexpr double kStretch = 1.3;
    constexpr int kMostStretches = 40;
    const auto end_by = [&](double factor) {
      double end = quantile(body, 0.5);
      for (int k = 0; k < kMostStretches; ++k, end *= factor) {
        const auto [from, to] = std::minmax({end, end * factor});
        if (rows_within(body, from, to) < std::max(5.0, body.rows * 1e-4)) break;
      }
      return law_.sign_ * saturated(end);
    };
    const auto [low, high] = std::minmax({end_by(1 / kStretch), end_by(kStretch)});
    law_.unbroken_ = {low, high};
  }

  void find_placeholders(const Sample& body) {
    Vector<Index> repeated;
    for (Index i = 0; i < sample_.size() && has_bulk_ && body.size() >= 4; poll_at(++i)) {
      if (sample_.counts[i] < 3) continue;
      const Opinion opinion = law_.judge(sample_.values[i]);
      if (opinion.score < kFar || opinion.standing == Standing::doubtful) continue;
      // It must stand out among its neighbours, or any far cluster of rounded values would count.
      const double x = sample_.values[i];
      const double near = rows_within(sample_, x - std::abs(x) / 4, x + std::abs(x) / 4);
      if (looks_made_up(x) || sample_.counts[i] > std::max(0.75 * near, 0.002 * sample_.rows)) {
        repeated.push_back(i);
      }
    }
    std::ranges::stable_sort(repeated, std::greater(), [&](Index i) { return sample_.counts[i]; });
    repeated.resize(std::min(repeated.size(), kMostPlaceholders));
    for (const Index i : repeated) law_.placeholders_.push_back(sample_.values[i]);
  }

  ColumnLaw& law_;
  Sample sample_;
  Settings settings_;
  bool has_bulk_ = false;
};

ColumnLaw::ColumnLaw(const Sample& sample, const Settings& settings) {
  Builder(*this, sample, settings).build();
}

// A rounded value stands for its whole step, and is judged by the end of it nearest the middle.
double ColumnLaw::score_in(const Cluster& cluster, double y) const {
  if (y > cluster.high.median()) return cluster.rarity + cluster.high.score(y - step_ / 2);
  y = std::min(y + step_ / 2, has_one_sign_ ? 2 * y : HUGE_VAL);
  return cluster.rarity + cluster.low.score(has_one_sign_ ? -math::log(y) : -y);
}

double ColumnLaw::score_in_clusters(double y) const {
  double score = kCertainScore - 1;
  for (const Cluster& cluster : clusters_) score = std::min(score, score_in(cluster, y));
  return score;
}

ColumnLaw::Opinion ColumnLaw::judge(double x) const {
  if (x == prevailing_) return {0};
  const double y = sign_ * x;
  Opinion opinion{0};
  if (!has_one_sign_ || y > 0) {
    opinion.score = score_in_clusters(y);
  } else {
    opinion.score = y == 0 ? zero_score_ : kForeign + 1;
    if (opinion.score >= kForeign) opinion.standing = Standing::foreign;
  }
  if (opinion.score <= kOrdinary) return opinion;
  if (std::ranges::find(placeholders_, x) != placeholders_.end()) {
    return {std::max(opinion.score, kForeign), Standing::placeholder};
  }
  if (std::ranges::any_of(doubts_, [=](const Doubt& doubt) { return doubt.values.holds(x); })) {
    opinion.standing = Standing::doubtful;
  }
  return opinion;
}

Vector<Span> ColumnLaw::spans_within(double score) const {
  Vector<Span> spans;
  if (prevailing_) spans.push_back({*prevailing_, *prevailing_});
  if (has_one_sign_ && zero_score_ <= score) spans.push_back({0, 0});
  for (const Cluster& cluster : clusters_) {
    if (cluster.rarity >= score) continue;
    const double low = cluster.low.reach(score - cluster.rarity);
    const auto [from, to] =
        std::minmax({sign_ * (has_one_sign_ ? std::max(math::exp(-low), kTiniest) : -low),
                     sign_ * cluster.high.reach(score - cluster.rarity)});
    spans.push_back({saturated(from), to});
  }
  std::ranges::sort(spans, {}, &Span::low);
  Vector<Span> joined;
  for (const Span& span : spans) {
    if (joined.empty() || span.low > joined.back().high) joined.push_back(span);
    joined.back().high = std::max(joined.back().high, span.high);
  }
  return joined;
}

double ColumnLaw::median() const { return sign_ * clusters_[0].high.median(); }

void ColumnLaw::check() const {
  require_stored(std::abs(sign_) == 1 && step_ >= 0 && std::isfinite(step_) && zero_score_ >= 0 &&
                     zero_score_ < kCertainScore && std::isfinite(prevailing_.value_or(0)) &&
                     !clusters_.empty() && clusters_.size() <= kMostClusters &&
                     doubts_.size() <= kMostClusters && placeholders_.size() <= kMostPlaceholders,
                 "a column's law is impossible");
  for (const Cluster& cluster : clusters_) {
    require_stored(cluster.rarity >= 0 && cluster.rarity < 20, "a cluster is impossible");
    cluster.low.check();
    cluster.high.check();
  }
  for (const Doubt& doubt : doubts_) {
    require_stored(std::isfinite(doubt.median) && doubt.share > 0 && doubt.share <= 1,
                   "a cluster is impossible");
  }
}

}  // namespace pdr
