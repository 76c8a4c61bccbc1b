#include "pg/runtime/results.hpp"

#include <array>

extern "C" {
#include <access/htup_details.h>
#include <funcapi.h>
}

namespace pdr::pg {
namespace {

// The next two functions raise PostgreSQL errors, and so run inside call().

TupleDesc columns_of(FunctionCallInfo fcinfo) {
  TupleDesc columns = nullptr;
  if (get_call_result_type(fcinfo, nullptr, &columns) != TYPEFUNC_COMPOSITE) {
    elog(ERROR, "the function is not declared to return a row");
  }
  return BlessTupleDesc(columns);
}

HeapTuple tuple_of(TupleDesc columns, Fields fields) {
  constexpr std::size_t kMostColumns = 32;
  if (fields.size() != static_cast<std::size_t>(columns->natts) || fields.size() > kMostColumns) {
    elog(ERROR, "the function is declared with other columns than it returns");
  }
  std::array<Datum, kMostColumns> values{};
  std::array<bool, kMostColumns> nulls{};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    values[i] = fields.begin()[i].value;
    nulls[i] = fields.begin()[i].is_null;
  }
  return heap_form_tuple(columns, values.data(), nulls.data());
}

}  // namespace

Datum record_of(FunctionCallInfo fcinfo, Fields fields) {
  return call([&] { return HeapTupleGetDatum(tuple_of(columns_of(fcinfo), fields)); });
}

ResultTable::ResultTable(FunctionCallInfo fcinfo) {
  call([&] {
    auto* result = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
    if (result == nullptr || !IsA(result, ReturnSetInfo) ||
        (result->allowedModes & SFRM_Materialize) == 0) {
      ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                      errmsg("set-valued function called in context that cannot accept a set")));
    }
    MemoryContext outer = MemoryContextSwitchTo(result->econtext->ecxt_per_query_memory);
    const bool scrolls = (result->allowedModes & SFRM_Materialize_Random) != 0;
    result->returnMode = SFRM_Materialize;
    result->setDesc = columns_ = columns_of(fcinfo);
    result->setResult = rows_ = tuplestore_begin_heap(scrolls, false, work_mem);
    MemoryContextSwitchTo(outer);
  });
}

void ResultTable::add(Fields fields) {
  call([&] {
    CHECK_FOR_INTERRUPTS();
    HeapTuple tuple = tuple_of(columns_, fields);
    tuplestore_puttuple(rows_, tuple);
    heap_freetuple(tuple);
  });
}

void ResultTable::add(Datum* values, bool* is_null) {
  call([&] {
    CHECK_FOR_INTERRUPTS();
    tuplestore_putvalues(rows_, columns_, values, is_null);
  });
}

}  // namespace pdr::pg
