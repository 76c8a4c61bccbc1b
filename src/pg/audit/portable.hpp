// Expressions that can be stored in a model.
//
// A model is data, which one role may write and another use. So its expressions must mean the same
// in any session, and must give their author no way to run code or to read data as the caller. A
// *portable* expression uses only the row, constants, and those of PostgreSQL's own functions that
// compute from their arguments, the clock and the settings. That is checked whenever one is
// compiled, since the text in a model need not have come from a fit.
#pragma once

#include "core/base/host_string.hpp"
#include "pg/runtime/postgres.hpp"

extern "C" {
#include <access/tupdesc.h>
#include <nodes/primnodes.h>
}

namespace pdr::pg {

struct Portable {
  HostString text;
  bool depends_on_settings;
};

// From an expression that the caller wrote over a relation. Throws if it is not portable.
Portable make_portable(Oid relation, Node* tree, std::string_view as_written);

// The tree of a portable text over rows of this shape, not yet planned. Null if the rows lack a
// column that it uses, whose name is then put in `lacking`. Throws if the text is not portable.
Node* compile_portable(const HostString& text, TupleDesc row, std::string_view as_written,
                       std::string& lacking);

// The place of the column with this name, or -1.
int place_of_column(TupleDesc row, std::string_view name);

}  // namespace pdr::pg
