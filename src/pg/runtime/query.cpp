#include "pg/runtime/query.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "pg/model/stored.hpp"

extern "C" {
#include <executor/spi.h>
#include <utils/lsyscache.h>
#include <utils/snapmgr.h>
}

namespace pdr::pg {
namespace {

struct Receiver {
  DestReceiver methods;
  MemoryContext memory;
  const std::function<void(TupleDesc)>* start;
  const RowVisitor* visit;
  int deformed = INT_MAX;
};

Receiver receiver_for(const std::function<void(TupleDesc)>* start, const RowVisitor& visit) {
  DestReceiver methods{};
  methods.receiveSlot = [](TupleTableSlot* row, DestReceiver* self) {
    const auto* receiver = reinterpret_cast<Receiver*>(self);
    slot_getsomeattrs(row, std::min(receiver->deformed, row->tts_tupleDescriptor->natts));
    return at_boundary([=] {
      const MemoryScope scope(receiver->memory);
      (*receiver->visit)(*row);
      return true;
    });
  };
  methods.rStartup = [](DestReceiver* self, int /*operation*/, TupleDesc columns) {
    at_boundary([=] {
      const auto* receiver = reinterpret_cast<Receiver*>(self);
      const MemoryScope scope(receiver->memory);
      if (receiver->start != nullptr) (*receiver->start)(columns);
    });
  };
  methods.rShutdown = methods.rDestroy = [](DestReceiver* /*self*/) {};
  methods.mydest = DestTuplestore;
  return {methods, CurrentMemoryContext, start, &visit};
}

void check_result(int result) {
  if (result < 0) elog(ERROR, "SPI failed: %s", SPI_result_code_string(result));
}

}  // namespace

void scan(const std::string& sql, const std::function<void(TupleDesc)>& start,
          const RowVisitor& visit, int deformed) {
  Receiver receiver = receiver_for(&start, visit);
  receiver.deformed = deformed;
  call([&] {
    SPIExecuteOptions options{};
    options.read_only = true;
    options.dest = &receiver.methods;
    SPI_connect();
    check_result(SPI_execute_extended(sql.c_str(), &options));
    SPI_finish();
  });
}

void deform(const TupleTableSlot& row, int columns) {
  if (row.tts_nvalid >= columns) return;
  call([&] { slot_getsomeattrs(const_cast<TupleTableSlot*>(&row), columns); });
}

void run_kept(const std::string& sql, std::initializer_list<Parameter> parameters,
              const RowVisitor& visit) {
  static std::map<std::string, SPIPlanPtr> plans;
  SPIPlanPtr& plan = plans[sql];
  std::vector<Oid> types;
  for (const Parameter& parameter : parameters) types.push_back(parameter.type);
  const int count = static_cast<int>(types.size());
  Receiver receiver = receiver_for(nullptr, visit);
  call([&] {
    SPI_connect();
    if (plan == nullptr) {
      SPIPlanPtr made =
          SPI_prepare_cursor(sql.c_str(), count, types.data(), CURSOR_OPT_GENERIC_PLAN);
      check_result(SPI_keepplan(made));
      plan = made;
    }
    SPIExecuteOptions options{};
    options.params = makeParamList(count);
    for (int i = 0; i < count; ++i) {
      const Field& field = parameters.begin()[i].field;
      options.params->params[i] = {field.value, field.is_null, PARAM_FLAG_CONST, types[i]};
    }
    options.read_only = sql.starts_with("SELECT");
    options.dest = &receiver.methods;
    PushActiveSnapshot(GetLatestSnapshot());
    check_result(SPI_execute_plan_extended(plan, &options));
    PopActiveSnapshot();
    SPI_finish();
  });
}

std::string own_schema(FunctionCallInfo fcinfo) {
  return call([=] {
    return quote_identifier(get_namespace_name(get_func_namespace(fcinfo->flinfo->fn_oid)));
  });
}

std::string_view text_in(Datum datum, std::string& scratch) {
  const auto* value = reinterpret_cast<const varlena*>(DatumGetPointer(datum));
  if (!VARATT_IS_EXTERNAL(value) && !VARATT_IS_COMPRESSED(value)) {
    return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
  }
  return scratch = Detoasted(datum).bytes();
}

}  // namespace pdr::pg
