#include "pg/runtime/error_boundary.hpp"

#include <array>
#include <new>

#include "core/base/error.hpp"

namespace pdr::pg::detail {
namespace {

// In fixed buffers, because the error to report may be that memory ran out.
struct {
  int sqlstate;  // 0 for a PendingError
  std::array<char, 1024> message;
  std::array<char, 1024> hint;
} noted;

void note(int sqlstate, const char* message, const char* hint) {
  noted.sqlstate = sqlstate;
  strlcpy(noted.message.data(), message, noted.message.size());
  strlcpy(noted.hint.data(), hint, noted.hint.size());
}

int sqlstate_of(Fault fault) {
  switch (fault) {
    case Fault::bad_argument:
      return ERRCODE_INVALID_PARAMETER_VALUE;
    case Fault::bad_text:
      return ERRCODE_INVALID_TEXT_REPRESENTATION;
    case Fault::bad_binary:
      return ERRCODE_INVALID_BINARY_REPRESENTATION;
    case Fault::too_large:
      return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
    case Fault::inexact:
      return ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE;
  }
  return ERRCODE_INTERNAL_ERROR;
}

std::exception_ptr run_catching(void (*run)(void*), void* closure) {
  try {
    run(closure);
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

void call(void (*run)(void*), void* closure) {
  MemoryContext context = CurrentMemoryContext;
  std::exception_ptr thrown;
  volatile bool raised = false;
  PG_TRY();
  { thrown = run_catching(run, closure); }
  PG_CATCH();
  { raised = true; }
  PG_END_TRY();
  if (raised) {
    MemoryContextSwitchTo(context);
    throw PendingError();
  }
  if (thrown) std::rethrow_exception(thrown);
}

void note_exception() noexcept {
  constexpr const char* kReport = "This is a bug in pdr. Please report it.";
  try {
    throw;
  } catch (const PendingError&) {
    noted.sqlstate = 0;
  } catch (const Error& error) {
    note(sqlstate_of(error.fault()), error.what(), error.hint().c_str());
  } catch (const std::bad_alloc&) {
    note(ERRCODE_OUT_OF_MEMORY, "out of memory",
         "pdr holds each group in memory. Round the values, or use smaller groups.");
  } catch (const std::exception& error) {
    note(ERRCODE_INTERNAL_ERROR, error.what(), kReport);
  } catch (...) {
    note(ERRCODE_INTERNAL_ERROR, "unknown C++ exception", kReport);
  }
}

void raise_noted() {
  if (noted.sqlstate == 0) PG_RE_THROW();
  ereport(ERROR, (errcode(noted.sqlstate), errmsg("%s", noted.message.data()),
                  errhint("%s", noted.hint.data())));
  pg_unreachable();
}

}  // namespace pdr::pg::detail

namespace pdr::pg {

void refuse(int sqlstate, const std::string& message, const std::string& hint) {
  call([&] {
    ereport(ERROR, (errcode(sqlstate), errmsg("%s", message.c_str()), errhint("%s", hint.c_str())));
  });
  pg_unreachable();
}

}  // namespace pdr::pg
