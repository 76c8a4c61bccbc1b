#pragma once

#include <optional>
#include <string>

#include "pg/runtime/postgres.hpp"

namespace pdr::pg {

// A flag as SQL returns it. Where the group is too small to say, that is NULL, and the statement
// gets one NOTICE.
Datum too_small_to_flag(FunctionCallInfo fcinfo, double rows, double level);

inline Datum flag_result(FunctionCallInfo fcinfo, std::optional<bool> flag, double rows,
                         double level) {
  return flag ? BoolGetDatum(*flag) : too_small_to_flag(fcinfo, rows, level);
}

// A NOTICE from the core. Only the first of a statement is sent.
void notice_once(const std::string& message, const char* hint);

// Lets something be said once in each statement, however many functions and groups meet it.
class OncePerStatement {
 public:
  bool is_first_time();

 private:
  bool watching_ = false;
  int64 said_in_ = 0;
  MemoryContextCallback at_end_{};
};

}  // namespace pdr::pg
