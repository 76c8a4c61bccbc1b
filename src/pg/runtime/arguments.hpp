// SQL arguments as the core's numbers and options.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/base/memory.hpp"
#include "core/density/options.hpp"
#include "pg/runtime/numbers.hpp"

namespace pdr::pg {

// Throws if the argument is NULL.
Datum required(NullableDatum argument, const std::string& name);

// The contents of a varlena, detoasted if need be.
std::string_view bytes_of(Datum datum);

// Consumes the argument of a type's receive function.
std::string_view whole_message(Datum buffer);

// A new varlena with room for this many bytes at VARDATA, or with a copy of these.
varlena* new_varlena(std::size_t size);
Datum varlena_of(std::string_view bytes);

// What one place in a query knows of its function's arguments. One C function serves all the
// overloads of an SQL name by asking this which argument is which.
class CallSite : public OnHost {
 public:
  static CallSite& of(FunctionCallInfo fcinfo) {
    void* site = fcinfo->flinfo->fn_extra;
    return site != nullptr ? *static_cast<CallSite*>(site) : create(fcinfo->flinfo);
  }

  // The type that the function declares, or InvalidOid past its last argument.
  [[nodiscard]] Oid type_of(int argument) const { return types_[argument]; }

  // A data value, of the number type that the function declares.
  [[nodiscard]] double value(int argument, Datum datum) const {
    return number_in(types_[argument], datum);
  }

  // A level or a fraction, as unwidened() reads it.
  double setting(Datum datum) {
    if (const double given = DatumGetFloat8(datum); given != setting_given_) {
      setting_read_ = unwidened(given);
      setting_given_ = given;
    }
    return setting_read_;
  }

  // Whether an argument is the same in every row of a group, and so need be read only once.
  [[nodiscard]] bool is_fixed(int argument) const { return fixed_[argument]; }

  // The position of the pdr_options argument, or -1.
  [[nodiscard]] int options_argument() const { return options_argument_; }

  // NULL stands for the defaults. The reference holds until the next call.
  const Options& options(NullableDatum argument);

  // The options among this call's arguments, or the defaults.
  const Options& options(FunctionCallInfo fcinfo) {
    return options(options_argument_ >= 0 ? fcinfo->args[options_argument_]
                                          : NullableDatum{0, true});
  }

  // Whatever else the function keeps from row to row, one of each type. It is never destroyed, so
  // it must hold only memory from context().
  template <class State>
  State& state() {
    static char type = 0;
    for (const Kept* kept = kept_; kept != nullptr; kept = kept->next) {
      if (kept->type == &type) return *static_cast<State*>(kept->state);
    }
    const MemoryScope scope(context_);
    auto* state = ::new (allocate(sizeof(State))) State();
    kept_ = ::new (allocate(sizeof(Kept))) Kept{&type, state, kept_};
    return *state;
  }

  [[nodiscard]] MemoryContext context() const { return context_; }

 private:
  static constexpr int kMostArguments = 8;

  struct Kept {
    const void* type;
    void* state;
    const Kept* next;
  };

  static CallSite& create(FmgrInfo* function);

  std::array<Oid, kMostArguments> types_{};
  std::array<bool, kMostArguments> fixed_{};
  int options_argument_ = -1;
  MemoryContext context_ = nullptr;
  const Kept* kept_ = nullptr;
  double setting_given_ = 0;
  double setting_read_ = 0;
  Vector<char> options_text_;
  Options options_;
};

// Throws unless two rows of one group gave the same options.
void check_same_options(const Options& first, const Options& other);

}  // namespace pdr::pg
