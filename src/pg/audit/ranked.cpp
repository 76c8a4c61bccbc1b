#include "pg/audit/ranked.hpp"

#include <cmath>

#include "core/tally/sort.hpp"

extern "C" {
#include <executor/tuptable.h>
#include <utils/typcache.h>
}

namespace pdr::pg {

Place::Place(double score) { then(~ordered_key(score + 0.0)); }

Place& Place::then(std::uint64_t number) {
  for (int shift = 56; shift >= 0; shift -= 8) bytes_ += static_cast<char>(number >> shift);
  return *this;
}

Place& Place::then(std::string_view text) {
  then(text.size());
  bytes_ += text;
  return *this;
}

double Place::score() const {
  std::uint64_t key = 0;
  for (int i = 0; i < 8; ++i) key = key << 8 | static_cast<std::uint8_t>(bytes_[i]);
  return from_ordered_key(~key);
}

// While the rows are sorted, each has its place where its priority will be.
RankedTable::RankedTable(FunctionCallInfo fcinfo, std::optional<int64> top)
    : result_(fcinfo), top_(top) {
  call([this] {
    TupleDesc columns = CreateTupleDescCopy(result_.columns());
    AttrNumber first = 1;
    TupleDescInitEntry(columns, first, "place", BYTEAOID, -1, 0);
    Oid less = lookup_type_cache(BYTEAOID, TYPECACHE_LT_OPR)->lt_opr;
    Oid collation = InvalidOid;
    bool nulls_first = false;
    sort_ = tuplesort_begin_heap(columns, 1, &first, &less, &collation, &nulls_first, work_mem,
                                 nullptr, {});
    slot_ = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
    row_memory_ = AllocSetContextCreate(CurrentMemoryContext, "pdr finding", ALLOCSET_SMALL_SIZES);
  });
}

double RankedTable::floor() const {
  if (!is_full()) return 0;
  return best_.empty() ? HUGE_VAL : best_.top().score();
}

bool RankedTable::admit(const Place& place) {
  if (is_full()) {
    if (best_.empty() || !(place < best_.top())) return false;
    best_.pop();
  }
  if (top_) best_.push(place);
  return true;
}

void RankedTable::put(const Place& place, const std::function<void(Field)>& write) {
  MemoryContextReset(row_memory_);
  const MemoryScope scope(row_memory_);
  write(text_field(place.bytes()));
}

void RankedTable::add(Fields fields) {
  call([&] {
    const int count = slot_->tts_tupleDescriptor->natts;
    if (std::ssize(fields) != count) {
      elog(ERROR, "the function is declared with other columns than it returns");
    }
    ExecClearTuple(slot_);
    for (int i = 0; i < count; ++i) {
      slot_->tts_values[i] = fields.begin()[i].value;
      slot_->tts_isnull[i] = fields.begin()[i].is_null;
    }
    tuplesort_puttupleslot(sort_, ExecStoreVirtualTuple(slot_));
  });
}

void RankedTable::finish() {
  call([this] { tuplesort_performsort(sort_); });
  for (int64 priority = 1; priority <= top_.value_or(INT64_MAX); ++priority) {
    if (!call([this] { return tuplesort_gettupleslot(sort_, true, false, slot_, nullptr); })) break;
    call([this] { slot_getallattrs(slot_); });
    slot_->tts_values[0] = Int64GetDatum(priority);
    result_.add(slot_->tts_values, slot_->tts_isnull);
  }
  call([this] { tuplesort_end(sort_); });
}

}  // namespace pdr::pg
