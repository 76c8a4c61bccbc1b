// Relations and expressions that a user names, as parts of a statement.
#pragma once

#include <string>

#include "core/base/host_string.hpp"
#include "pg/runtime/error_boundary.hpp"

extern "C" {
#include <nodes/nodeFuncs.h>
}

namespace pdr::pg {

// Qualified and quoted. Throws if the relation is gone.
std::string relation_name(Oid relation);

// A column's exact name needs no quotes. Anything else must parse by itself, so that it cannot
// close our bracket and go on.
std::string bracketed(Oid source, const HostString& expression);

// A statement that is only analysed, so it checks no rights and runs nothing.
Query* analysed(const std::string& sql);

// Before PostgreSQL 16, a walker is declared as taking no arguments.
inline auto as_walker(bool (*test)(Node*, void*)) {
#if PG_VERSION_NUM >= 160000
  return test;
#else
  return reinterpret_cast<bool (*)()>(reinterpret_cast<void (*)()>(test));
#endif
}

inline bool any_child(Node* node, bool (*test)(Node*, void*), void* context = nullptr) {
  return expression_tree_walker(node, as_walker(test), context);
}

}  // namespace pdr::pg
