// A bounded sample of a table that depends on its rows, and not on the order in which they come.
//
// Each row has a hash, and those with the smallest hashes are kept (bottom-k sampling). Where the
// hash is of the content, equal rows are kept once, with a count, and are written out again in
// proportion. That alone would miss a row that makes up much of the table if its hash were large,
// so such rows are found by the method of Misra and Gries, and a second pass counts them exactly.
#pragma once

#include <optional>

#include "core/audit/table.hpp"

namespace pdr {

class RowHash {
 public:
  void add(std::uint64_t word) {
    const auto product = static_cast<__uint128_t>(state_ ^ word) * 0x9E37'79B9'7F4A'7C15;
    state_ = static_cast<std::uint64_t>(product) + static_cast<std::uint64_t>(product >> 64);
  }
  void add(std::string_view bytes);
  [[nodiscard]] std::uint64_t value() const;  // of 62 bits

 private:
  std::uint64_t state_ = 0x243F'6A88'85A3'08D3;
};

// Some rows of a batch. A column that was left empty stays so.
Batch rows_of(const Batch& batch, std::span<const Index> rows);

// Counts hashes in a fixed space. Each count may fall short by shortfall().
class FrequentHashes {
 public:
  struct Entry {
    std::uint64_t hash = 0;
    std::uint64_t count = 0;  // 0 in a free slot
  };

  explicit FrequentHashes(std::size_t capacity) : capacity_(capacity) {}

  void add(std::uint64_t hash);
  void finish();  // before the counts are read
  [[nodiscard]] std::uint64_t shortfall() const { return shortfall_; }
  [[nodiscard]] std::span<const Entry> entries() const { return slots_; }

 private:
  Entry& slot_for(std::uint64_t hash);
  void rebuild(std::size_t slots, std::uint64_t less);

  std::size_t capacity_;
  std::size_t used_ = 0;
  std::uint64_t shortfall_ = 0;
  std::optional<std::uint64_t> waiting_;
  Vector<Entry> slots_ = Vector<Entry>(16);
};

struct RowSample {
  Batch batch;  // shuffled by the hashes, so that any first part of it is a fair sample too
  std::uint64_t table_rows = 0;

  // If the sample is the whole table, the place in which each of its rows came. Otherwise none.
  std::optional<Vector<Index>> arrivals;

  // The smallest hash that several of the sampled rows had.
  std::optional<std::uint64_t> repeated;
};

class Sampler {
 public:
  struct Limits {
    std::size_t rows = kMostSampleRows;
    std::size_t bytes = 128 << 20;  // of the cells
  };

  // Rows that are hashed by a key are not expected to repeat.
  Sampler(std::size_t columns, bool expects_repeats, Limits limits);

  // If the row is wanted, append(batch) must add it.
  template <class Append>
  void offer(std::uint64_t hash, Append append) {
    if (!(is_recounting_ ? recount(hash) : count(hash))) return;
    append(rows_);
    note_added(hash);
  }

  // Whether every row so far is still held as it came.
  [[nodiscard]] bool may_be_whole() const { return !was_trimmed_ && offered_ <= limits_.rows; }

  // Ends a pass. If it returns true, all the rows must be offered once more.
  bool needs_another_pass();

  RowSample take() &&;

 private:
  // A row that may be among the heavily repeated.
  struct Candidate {
    std::uint64_t hash;
    std::optional<Index> row;  // once it has come again
  };

  bool count(std::uint64_t hash) {
    ++offered_;
    if (frequent_) frequent_->add(hash);
    return hash < ceiling_;
  }
  bool recount(std::uint64_t hash);
  void note_added(std::uint64_t hash);
  void trim();
  [[nodiscard]] std::uint64_t heavy_count() const;
  [[nodiscard]] Vector<double> weights() const;
  [[nodiscard]] Vector<Index> in_proportion() const;

  Limits limits_;
  Batch rows_;
  Vector<std::uint64_t> hashes_;        // of each of those
  Vector<std::uint64_t> counts_;        // the same
  std::uint64_t ceiling_ = UINT64_MAX;  // rows with this hash or more have no place
  std::uint64_t offered_ = 0;
  bool was_trimmed_ = false;
  bool is_recounting_ = false;
  std::optional<FrequentHashes> frequent_;
  Vector<Candidate> candidates_;  // by hash
};

}  // namespace pdr
