#include "core/tally/accumulator.hpp"

#include <algorithm>
#include <utility>

namespace pdr {
namespace {

constexpr std::size_t kSmallestBatch = 4096;

}  // namespace

// A batch that grows with the tally keeps the total cost of merging linear. While values seldom
// repeat, merging saves no memory, and so is put off for longer.
std::size_t batch_size_for(std::size_t distinct, double rows) {
  const bool repeating = rows > 1.25 * static_cast<double>(distinct);
  return std::max(kSmallestBatch, (repeating ? 3 : 11) * distinct);
}

void Accumulator::make_room() {
  if (pending_.size() >= batch_size()) {
    if (repeats_.absorb(pending_)) {
      pending_.clear();
      return;
    }
    merge(tally_of(std::exchange(pending_, {})));
    pending_.reserve(std::max(kSmallestBatch, 3 * tally_.values.size()));
  } else {
    const std::size_t size = pending_.size();
    pending_.reserve(std::min(batch_size(), size < 64 ? 2 * size + 8 : 4 * size));
  }
}

void Accumulator::add(double x, double count) {
  check_rows(count);
  if (count == 0) return;
  if (!std::isfinite(x)) {
    tally_.invalid += count;
    return;
  }
  weighted_values_.push_back(x + 0.0);
  weighted_counts_.push_back(count);
  if (weighted_values_.size() >= batch_size()) settle_weighted();
}

void Accumulator::add(Tally part) {
  // Merging each of many small parts into one large tally would take quadratic time.
  if (part.values.size() * 16 >= tally_.values.size()) return merge(std::move(part));
  tally_.invalid += part.invalid;
  for (std::size_t i = 0; i < part.values.size(); ++i) add(part.values[i], part.counts[i]);
}

const Tally& Accumulator::tally() {
  if (!pending_.empty()) {
    if (repeats_.empty() || !repeats_.absorb(pending_)) merge(tally_of(std::move(pending_)));
    release(pending_);
  }
  if (!repeats_.empty()) merge(repeats_.take());
  if (!weighted_values_.empty()) settle_weighted();
  return tally_;
}

Tally Accumulator::take() {
  tally();
  return std::exchange(tally_, {});
}

void Accumulator::settle_weighted() {
  merge(tally_of(weighted_values_, weighted_counts_));
  release(weighted_values_);
  release(weighted_counts_);
}

void Accumulator::merge(Tally part) {
  if (tally_.values.empty()) {
    part.invalid += tally_.invalid;
    tally_ = std::move(part);
  } else {
    tally_ = merged(tally_.sample(), part.sample());
  }
}

Tally tally_of_rows(Doubles rows) {
  RepeatTable repeats;
  Doubles rest = rows;
  while (rows.size() > kSmallestBatch && !rest.empty()) {
    poll();
    const Doubles batch = rest.first(std::min(kSmallestBatch, rest.size()));
    if (!repeats.absorb(batch)) break;
    rest = rest.subspan(batch.size());
  }
  Tally tally;
  if (!rest.empty()) {
    // Sorting the few counted rows again costs less than a merge with all the others.
    repeats = {};
    Vector<double> values(rows.size());
    std::size_t size = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values[size] = rows[i] + 0.0;
      size += std::isfinite(rows[i]) ? 1 : 0;
      poll_at(i);
    }
    values.resize(size);
    tally = tally_of(std::move(values));
  } else if (!repeats.empty()) {
    tally = repeats.take();
  }
  tally.invalid = static_cast<double>(rows.size()) - tally.rows;
  return tally;
}

}  // namespace pdr
