#include "pg/runtime/arguments.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"

extern "C" {
#include <access/transam.h>
#include <lib/stringinfo.h>
#include <nodes/primnodes.h>
#include <optimizer/optimizer.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
}

namespace pdr::pg {
namespace {

List* argument_expressions(Node* call) {
  if (call != nullptr && IsA(call, WindowFunc)) return castNode(WindowFunc, call)->args;
  return NIL;
}

// pdr_options lives in the same schema as the function that takes it.
Oid options_type_for(Oid function) {
  return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("pdr_options"),
                         ObjectIdGetDatum(get_func_namespace(function)));
}

}  // namespace

Datum required(NullableDatum argument, const std::string& name) {
  if (!argument.isnull) return argument.value;
  refuse(ERRCODE_NULL_VALUE_NOT_ALLOWED, name + " must not be NULL", "Give a " + name + ".");
}

std::string_view bytes_of(Datum datum) {
  auto* value = reinterpret_cast<varlena*>(DatumGetPointer(datum));
  if (VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value)) {
    value = call([=] { return pg_detoast_datum_packed(value); });
  }
  return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

std::string_view whole_message(Datum buffer) {
  auto* message = reinterpret_cast<StringInfo>(DatumGetPointer(buffer));
  const int start = std::exchange(message->cursor, message->len);
  return {message->data + start, static_cast<std::size_t>(message->len - start)};
}

varlena* new_varlena(std::size_t size) {
  if (size > MaxAllocSize - VARHDRSZ) {
    throw Error(Fault::too_large,
                "a result of " + std::to_string(size) + " bytes passes the 1 GB limit for a value",
                "Round the values, or use smaller groups.");
  }
  auto* value = static_cast<varlena*>(allocate(VARHDRSZ + size));
  SET_VARSIZE(value, VARHDRSZ + size);
  return value;
}

Datum varlena_of(std::string_view bytes) {
  varlena* value = new_varlena(bytes.size());
  std::copy_n(bytes.data(), bytes.size(), VARDATA(value));
  return PointerGetDatum(value);
}

CallSite& CallSite::create(FmgrInfo* function) {
  CallSite* site = nullptr;
  {
    const MemoryScope scope(function->fn_mcxt);
    site = new CallSite();
  }
  site->context_ = function->fn_mcxt;
  call([=] {
    Oid* types = nullptr;
    int count = 0;
    get_func_signature(function->fn_oid, &types, &count);
    List* expressions = argument_expressions(function->fn_expr);
    for (int i = 0; i < std::min(count, kMostArguments); ++i) {
      site->types_[i] = types[i];
      if (types[i] >= FirstGenbkiObjectId && types[i] == options_type_for(function->fn_oid)) {
        site->options_argument_ = i;
      }
      if (i < list_length(expressions)) {
        auto* expression = static_cast<Node*>(list_nth(expressions, i));
        site->fixed_[i] =
            !contain_var_clause(expression) && !contain_volatile_functions(expression);
      }
    }
  });
  function->fn_extra = site;
  return *site;
}

const Options& CallSite::options(NullableDatum argument) {
  const std::string_view text = argument.isnull ? "" : bytes_of(argument.value);
  if (text != std::string_view(options_text_.data(), options_text_.size())) {
    const Options options = parse_options(text);
    const MemoryScope scope(context_);
    options_text_.assign(text.begin(), text.end());
    options_ = options;
  }
  return options_;
}

void check_same_options(const Options& first, const Options& other) {
  if (first == other) return;
  throw Error(
      Fault::bad_argument,
      "options differ within a group: '" + to_text(first) + "' and '" + to_text(other) + "'",
      "Give every row of a group the same options, or group by what sets them.");
}

}  // namespace pdr::pg
