// The two crossings between C++ exceptions and PostgreSQL's errors. No longjmp may pass a live
// destructor, and no exception may reach C.
#pragma once

#include <exception>
#include <optional>
#include <type_traits>

#include "pg/runtime/postgres.hpp"

namespace pdr::pg {

// Unwinds the C++ stack while a PostgreSQL error waits, untouched, on the error stack.
struct PendingError {};

namespace detail {
void call(void (*run)(void*), void* closure);
void note_exception() noexcept;
[[noreturn]] void raise_noted();
}  // namespace detail

// Runs code that may raise a PostgreSQL error. Its own locals must have no destructors.
template <class Code>
auto call(Code code) {
  if constexpr (std::is_void_v<decltype(code())>) {
    detail::call([](void* closure) { (*static_cast<Code*>(closure))(); }, &code);
  } else {
    decltype(code()) result{};
    call([&] { result = code(); });
    return result;
  }
}

// Runs code that may throw, and raises its error once the stack has unwound.
template <class Code>
auto at_boundary(Code code) {
  try {
    return code();
  } catch (...) {
    detail::note_exception();
  }
  detail::raise_noted();
}

// Raises a PostgreSQL error. Unlike the core's, these may quote a user's text at any length.
[[noreturn]] void refuse(int sqlstate, const std::string& message, const std::string& hint);

// Makes a memory context current, and so the home of the core's allocations, until it ends.
class MemoryScope {
 public:
  explicit MemoryScope(MemoryContext context) : outer_(MemoryContextSwitchTo(context)) {}
  ~MemoryScope() { MemoryContextSwitchTo(outer_); }
  MemoryScope(const MemoryScope&) = delete;
  MemoryScope& operator=(const MemoryScope&) = delete;

 private:
  MemoryContext outer_;
};

}  // namespace pdr::pg

// Defines a function that SQL can call. The body that follows has `fcinfo`, and may throw.
#define PDR_FUNCTION(name)                                            \
  static Datum name##_body(FunctionCallInfo fcinfo);                  \
  extern "C" {                                                        \
  PGDLLEXPORT Datum name(PG_FUNCTION_ARGS);                           \
  PG_FUNCTION_INFO_V1(name);                                          \
  Datum name(PG_FUNCTION_ARGS) {                                      \
    return pdr::pg::at_boundary([=] { return name##_body(fcinfo); }); \
  }                                                                   \
  }                                                                   \
  static Datum name##_body(FunctionCallInfo fcinfo)
