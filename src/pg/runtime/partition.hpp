// A window function's view of its partition.
#pragma once

#include <cstddef>
#include <optional>

#include "pg/runtime/arguments.hpp"

extern "C" {
#include <windowapi.h>
}

namespace pdr::pg {

class Partition {
 public:
  explicit Partition(FunctionCallInfo fcinfo)
      : fcinfo_(fcinfo), window_(PG_WINDOW_OBJECT()), site_(CallSite::of(fcinfo)) {}

  [[nodiscard]] CallSite& site() const { return site_; }
  [[nodiscard]] std::size_t current_row() const { return WinGetCurrentPosition(window_); }
  [[nodiscard]] std::size_t size() const;

  // What build() makes of the whole partition. It is built once, in the partition's memory, and
  // shared by all functions on this window that ask for the same Result with the same options
  // and the same first `data_arguments` arguments.
  template <class Result, class Build>
  Result& shared(int data_arguments, Build build) {
    Local& local = this->local();
    if (local.result == nullptr) {
      static char kind = 0;
      const MemoryScope scope(memory());
      local.result = find_shared(&kind, data_arguments);
      if (local.result == nullptr) {
        local.result = ::new (allocate(sizeof(Result))) Result(build());
        share(&kind, local.result);
      }
    }
    return *static_cast<Result*>(local.result);
  }

  // Lasts as long as the partition. A Result that allocates later needs it made current.
  [[nodiscard]] MemoryContext memory() { return local().memory; }

  // Reads the partition in one pass, and returns its options. It calls visit(row, arguments)
  // with the first `data_arguments` arguments, which last only for that call.
  template <class Visit>
  Options read(int data_arguments, Visit visit) {
    return read(
        data_arguments,
        [](void* closure, std::size_t row, const NullableDatum* arguments) {
          (*static_cast<Visit*>(closure))(row, arguments);
        },
        &visit);
  }

  // The current row's float8 argument, such as a level. A function may have one.
  std::optional<double> setting(int argument) {
    Local& local = this->local();
    if (!local.setting_is_fixed) read_setting(argument, local);
    return local.setting_is_null ? std::nullopt : std::optional(local.setting);
  }

 private:
  // PostgreSQL zeroes this for each partition.
  struct Local {
    MemoryContext memory;
    void* result;
    double setting;
    bool setting_is_null;
    bool setting_is_fixed;
  };

  using Visitor = void (*)(void* closure, std::size_t row, const NullableDatum* arguments);

  Local& local() {
    if (local_ == nullptr) local_ = find_local();
    return *local_;
  }

  Local* find_local();
  void* find_shared(const void* kind, int data_arguments);
  void share(const void* kind, void* result);
  Options read(int data_arguments, Visitor visit, void* closure);
  void read_setting(int argument, Local& local);

  FunctionCallInfo fcinfo_;
  WindowObject window_;
  CallSite& site_;
  Local* local_ = nullptr;
};

}  // namespace pdr::pg
