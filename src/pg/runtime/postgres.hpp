// PostgreSQL's headers, for C++. They redefine printf and its family, so the standard headers
// that mention those come first.
#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>

extern "C" {
// clang-format off
#include <postgres.h>
// clang-format on
// Symbols are hidden unless marked, and before PostgreSQL 16 this mark is empty.
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))
#include <catalog/pg_type.h>
#include <fmgr.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/memutils.h>
#if PG_VERSION_NUM >= 160000
#include <varatt.h>
#endif
}
