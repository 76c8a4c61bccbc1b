#include "core/audit/sampler.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pdr {
namespace {

constexpr std::size_t kCellBytes = sizeof(double) + 1;  // a text's end takes as much as a number

template <class T>
Vector<T> picked(const Vector<T>& all, std::span<const Index> rows) {
  Vector<T> some(all.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[rows[i]];
  return some;
}

Cells picked(const Cells& all, std::span<const Index> rows) {
  poll();
  Cells some{picked(all.numbers, rows), {}, picked(all.is_null, rows)};
  for (std::size_t i = 0; all.texts.size() > 0 && i < rows.size(); poll_at(++i)) {
    some.texts.add(all.texts[rows[i]]);
  }
  return some;
}

// A column at a time, so that the batch is never held twice.
void keep(Batch& batch, std::span<const Index> rows) {
  for (Cells& cells : batch.columns) cells = picked(cells, rows);
  batch.rows = rows.size();
}

std::size_t bytes_in(const Batch& batch) {
  std::size_t bytes = 0;
  for (const Cells& cells : batch.columns) {
    bytes += kCellBytes * cells.is_null.size() + cells.texts.bytes();
  }
  return bytes;
}

Vector<std::size_t> bytes_by_row(const Batch& batch) {
  const auto filled = std::ranges::count_if(
      batch.columns, [](const Cells& cells) { return !cells.is_null.empty(); });
  Vector<std::size_t> bytes(batch.rows, kCellBytes * filled);
  for (const Cells& cells : batch.columns) {
    poll();
    for (std::size_t row = 0; row < cells.texts.size(); ++row)
      bytes[row] += cells.texts[row].size();
  }
  return bytes;
}

// The bits of a hash are those of a finite positive double, which sorts as the hash does.
Vector<Index> order_of(std::span<const std::uint64_t> hashes) {
  Vector<double> numbers(hashes.size());
  std::ranges::transform(hashes, numbers.begin(),
                         [](std::uint64_t hash) { return std::bit_cast<double>(hash); });
  return ascending_order(numbers);
}

// Scatters the copies of each row, which come together.
Vector<Index> shuffled(std::span<const Index> rows, std::span<const std::uint64_t> hashes) {
  Vector<std::uint64_t> places(rows.size());
  std::uint64_t copy = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    copy = i > 0 && hashes[rows[i]] == hashes[rows[i - 1]] ? copy + 1 : 0;
    RowHash place;
    place.add(hashes[rows[i]]);
    place.add(copy);
    places[i] = place.value();
  }
  Vector<Index> order = order_of(places);
  for (Index& place : order) place = rows[place];
  return order;
}

}  // namespace

void RowHash::add(std::string_view bytes) { add(XXH3_64bits(bytes.data(), bytes.size())); }

std::uint64_t RowHash::value() const {
  const std::uint64_t mixed = (state_ ^ state_ >> 32) * 0xBF58'476D'1CE4'E5B9;
  return (mixed ^ mixed >> 29) * 0x94D0'49BB'1331'11EB >> 2;
}

Batch rows_of(const Batch& batch, std::span<const Index> rows) {
  Batch some{rows.size(), {}};
  for (const Cells& cells : batch.columns) some.columns.push_back(picked(cells, rows));
  return some;
}

FrequentHashes::Entry& FrequentHashes::slot_for(std::uint64_t hash) {
  for (std::size_t place = hash, step = 0;; ++place, poll_at(++step)) {
    Entry& slot = slots_[place & (slots_.size() - 1)];
    if (slot.count == 0 || slot.hash == hash) return slot;
  }
}

// Each hash waits for the next, while its slot is fetched from memory.
void FrequentHashes::add(std::uint64_t hash) {
  __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]);
  finish();
  waiting_ = hash;
}

void FrequentHashes::finish() {
  if (!waiting_) return;
  Entry& slot = slot_for(*waiting_);
  slot.hash = *waiting_;
  waiting_.reset();
  if (slot.count++ > 0) return;
  if (++used_ == capacity_) {
    rebuild(slots_.size(), 1);
  } else if (2 * used_ > slots_.size()) {
    rebuild(2 * slots_.size(), 0);
  }
}

void FrequentHashes::rebuild(std::size_t slots, std::uint64_t less) {
  Vector<Entry> left;
  for (const Entry& entry : slots_) {
    if (entry.count > less) left.push_back({entry.hash, entry.count - less});
  }
  slots_.assign(slots, {});
  for (const Entry& entry : left) slot_for(entry.hash) = entry;
  used_ = left.size();
  shortfall_ += less;
}

Sampler::Sampler(std::size_t columns, bool expects_repeats, Limits limits) : limits_(limits) {
  rows_.columns.resize(columns);
  if (expects_repeats) frequent_.emplace(limits.rows);
}

void Sampler::note_added(std::uint64_t hash) {
  constexpr std::size_t kRowsBetweenWeighings = 64;
  hashes_.push_back(hash);
  counts_.push_back(1);
  if (is_recounting_) return;
  if (rows_.rows >= 2 * limits_.rows ||
      (rows_.rows % kRowsBetweenWeighings == 0 && bytes_in(rows_) > limits_.bytes / 4 * 5)) {
    trim();
  }
}

// Merges equal rows, and keeps the longest run from the smallest hash that is within the limits. A
// row that falls outside it now would do so at the end as well.
void Sampler::trim() {
  const Vector<std::size_t> sizes = bytes_by_row(rows_);
  Vector<Index> kept;
  std::size_t bytes = 0;
  for (const Index row : order_of(hashes_)) {
    if (!kept.empty() && hashes_[row] == hashes_[kept.back()]) {
      counts_[kept.back()] += counts_[row];
    } else if (bytes += sizes[row]; kept.size() < limits_.rows && bytes <= limits_.bytes) {
      kept.push_back(row);
    } else {
      ceiling_ = hashes_[row];
      break;
    }
  }
  keep(rows_, kept);
  hashes_ = picked(hashes_, kept);
  counts_ = picked(counts_, kept);
  was_trimmed_ = true;
}

// A row with more copies than this is heavily repeated. No count falls so far short.
std::uint64_t Sampler::heavy_count() const { return 2 * (offered_ / limits_.rows) + 16; }

bool Sampler::needs_another_pass() {
  if (std::exchange(is_recounting_, false)) return false;
  if (may_be_whole() && bytes_in(rows_) <= limits_.bytes) return false;
  trim();
  if (!frequent_) return false;
  frequent_->finish();
  for (const auto& [hash, count] : frequent_->entries()) {
    if (hash >= ceiling_ && count > 0 && count + frequent_->shortfall() > heavy_count()) {
      candidates_.push_back({hash, {}});
    }
  }
  std::ranges::sort(candidates_, {}, &Candidate::hash);
  is_recounting_ = !candidates_.empty();
  return is_recounting_;
}

bool Sampler::recount(std::uint64_t hash) {
  const auto found = std::ranges::lower_bound(candidates_, hash, {}, &Candidate::hash);
  if (found == candidates_.end() || found->hash != hash) return false;
  if (found->row) {
    ++counts_[*found->row];
    return false;
  }
  found->row = static_cast<Index>(rows_.rows);
  return true;
}

// How many of the table's rows each held row stands for. A heavily repeated one stands for its own
// copies, and the others under the ceiling share the rest.
Vector<double> Sampler::weights() const {
  std::uint64_t heavy = 0;
  std::uint64_t light = 0;
  for (std::size_t row = 0; row < rows_.rows; ++row) {
    if (counts_[row] > heavy_count()) {
      heavy += counts_[row];
    } else if (hashes_[row] < ceiling_) {
      light += counts_[row];
    }
  }
  const double rest = static_cast<double>(offered_ - std::min(heavy, offered_));
  Vector<double> weights(rows_.rows, 0.0);
  for (std::size_t row = 0; row < rows_.rows; ++row) {
    const auto count = static_cast<double>(counts_[row]);
    if (counts_[row] > heavy_count()) {
      weights[row] = count;
    } else if (hashes_[row] < ceiling_) {
      weights[row] = rest * count / static_cast<double>(light);
    }
  }
  return weights;
}

// Systematic sampling: the rows lie end to end, each as long as its weight, under even steps.
Vector<Index> Sampler::in_proportion() const {
  const Vector<Index> order = order_of(hashes_);
  const Vector<double> weight = weights();
  const Vector<std::size_t> sizes = bytes_by_row(rows_);
  double total = 0;
  double bytes = 0;
  double copies = 0;
  for (const Index row : order) {
    total += weight[row];
    bytes += weight[row] * static_cast<double>(sizes[row]);
    copies += weight[row] > 0 ? static_cast<double>(counts_[row]) : 0;
  }
  const double affordable = static_cast<double>(limits_.bytes) * total / std::max(bytes, 1.0);
  const double steps =
      std::floor(std::min({static_cast<double>(limits_.rows), copies, affordable}));
  Vector<Index> rows;
  double end = 0;
  for (const Index row : order) {
    end += weight[row];
    while ((static_cast<double>(rows.size()) + 0.5) * total < end * steps) rows.push_back(row);
  }
  return rows;
}

RowSample Sampler::take() && {
  RowSample sample;
  sample.table_rows = offered_;
  const Vector<Index> rows = was_trimmed_ ? in_proportion() : order_of(hashes_);
  for (std::size_t i = 0; i < rows.size() && !sample.repeated; ++i) {
    if (counts_[rows[i]] > 1 || (i > 0 && hashes_[rows[i]] == hashes_[rows[i - 1]])) {
      sample.repeated = hashes_[rows[i]];
    }
  }
  Vector<Index> order = shuffled(rows, hashes_);
  keep(rows_, order);
  sample.batch = std::move(rows_);
  if (!was_trimmed_) sample.arrivals = std::move(order);
  return sample;
}

}  // namespace pdr
