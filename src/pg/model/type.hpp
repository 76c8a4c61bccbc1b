// Input and output for the types of stored model. pdr_stored_out and pdr_stored_send serve all.
#pragma once

#include <cstddef>
#include <string_view>

#include "pg/runtime/arguments.hpp"

namespace pdr::pg {

// The bodies of a type's input and receive functions. `check` throws unless the bytes are whole.
Datum stored_in(FunctionCallInfo fcinfo, void (*check)(std::string_view bytes));
Datum stored_recv(FunctionCallInfo fcinfo, void (*check)(std::string_view bytes));

// Throws if a model of this many distinct values and bytes would be too large to dump.
void check_stored_size(std::size_t distinct, std::size_t bytes);

}  // namespace pdr::pg
