// The type pdr_options. A value is the options' canonical text.
#include <string>

#include "core/base/error.hpp"
#include "pg/runtime/arguments.hpp"

extern "C" {
#include <access/htup_details.h>
#include <catalog/pg_proc.h>
#include <funcapi.h>
#include <utils/syscache.h>
}

namespace pdr::pg {
namespace {

struct Parameters {
  Oid* types = nullptr;
  char** names = nullptr;
};

// The SQL declaration of pdr_options() names the options, so they are not listed again here.
const Parameters& parameters_of(FunctionCallInfo fcinfo) {
  CallSite& site = CallSite::of(fcinfo);
  auto& parameters = site.state<Parameters>();
  if (parameters.names == nullptr) {
    const MemoryScope scope(site.context());
    call([&] {
      HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
      if (function == nullptr) elog(ERROR, "cache lookup failed for pdr_options()");
      char* modes = nullptr;
      get_func_arg_info(function, &parameters.types, &parameters.names, &modes);
      ReleaseSysCache(function);
    });
  }
  return parameters;
}

std::string text_of(Oid type, Datum value) {
  switch (type) {
    case FLOAT8OID:
      return to_text(unwidened(DatumGetFloat8(value)));
    case BOOLOID:
      return DatumGetBool(value) ? "true" : "false";
    default:
      return std::string(bytes_of(value));
  }
}

}  // namespace

PDR_FUNCTION(pdr_options_make) {
  const Parameters& parameters = parameters_of(fcinfo);
  Options options;
  for (int i = 0; i < PG_NARGS(); ++i) {
    if (PG_ARGISNULL(i)) continue;
    set_option(options, parameters.names[i], text_of(parameters.types[i], PG_GETARG_DATUM(i)));
  }
  check_combination(options);
  return varlena_of(to_text(options));
}

PDR_FUNCTION(pdr_options_in) { return varlena_of(to_text(parse_options(PG_GETARG_CSTRING(0)))); }

PDR_FUNCTION(pdr_options_out) {
  const std::string_view text = bytes_of(PG_GETARG_DATUM(0));
  PG_RETURN_CSTRING(call([=] { return pnstrdup(text.data(), text.size()); }));
}

PDR_FUNCTION(pdr_options_recv) {
  return varlena_of(to_text(parse_options(whole_message(PG_GETARG_DATUM(0)))));
}

PDR_FUNCTION(pdr_options_send) { return varlena_of(bytes_of(PG_GETARG_DATUM(0))); }

}  // namespace pdr::pg
