// A function's result in order of priority. It spills to disk beyond work_mem, as a sort does.
#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <string>

#include "core/base/host_string.hpp"
#include "pg/runtime/results.hpp"

extern "C" {
#include <utils/tuplesort.h>
}

namespace pdr::pg {

// A row's place in the order, as bytes that sort as the rows should: the highest score first, and
// then by whatever is appended.
class Place {
 public:
  explicit Place(double score);
  Place& then(std::uint64_t number);
  Place& then(std::string_view text);  // the shorter first, which puts 9 before 10

  [[nodiscard]] double score() const;
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  bool operator<(const Place& other) const { return bytes_ < other.bytes_; }

 private:
  HostString bytes_;
};

class RankedTable {
 public:
  // The result's first column is the priority. With `top`, only so many rows are returned.
  RankedTable(FunctionCallInfo fcinfo, std::optional<int64> top);

  // No row with a lower score could be returned.
  [[nodiscard]] double floor() const;

  // Whether a row in this place may be returned. If so, it must be put.
  bool admit(const Place& place);

  // write(priority) must add() the row. What it allocates is freed afterwards.
  void put(const Place& place, const std::function<void(Field priority)>& write);
  void add(Fields fields);

  void finish();

 private:
  [[nodiscard]] bool is_full() const { return top_ && std::ssize(best_) >= *top_; }

  ResultTable result_;
  std::optional<int64> top_;
  std::priority_queue<Place, Vector<Place>> best_;  // only with `top`
  MemoryContext row_memory_ = nullptr;
  TupleTableSlot* slot_ = nullptr;
  Tuplesortstate* sort_ = nullptr;
};

}  // namespace pdr::pg
