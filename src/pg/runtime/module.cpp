// Puts the core on PostgreSQL's memory contexts, interrupts and notices.
#include <new>

#include "core/base/host.hpp"
#include "pg/model/cache.hpp"
#include "pg/runtime/error_boundary.hpp"
#include "pg/runtime/notices.hpp"

extern "C" {
#include <utils/guc.h>
}

namespace {

void* allocate(std::size_t bytes) {
  void* memory = AllocHugeSizeIsValid(bytes)
                     ? palloc_extended(bytes, MCXT_ALLOC_HUGE | MCXT_ALLOC_NO_OOM)
                     : nullptr;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void poll() {
  if (INTERRUPTS_PENDING_CONDITION()) pdr::pg::call([] { CHECK_FOR_INTERRUPTS(); });
}

}  // namespace

extern "C" {

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init();  // NOLINT(bugprone-reserved-identifier)
void _PG_init() {
  pdr::host = {
      .allocate = allocate, .release = pfree, .poll = poll, .notice = pdr::pg::notice_once};
  pdr::pg::Cache::define_setting();
#if PG_VERSION_NUM >= 150000
  MarkGUCPrefixReserved("pdr");
#else
  EmitWarningsOnPlaceholders("pdr");
#endif
}
}
