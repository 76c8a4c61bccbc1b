#include "pg/runtime/notices.hpp"

#include "core/base/error.hpp"
#include "core/fit/ranking.hpp"
#include "pg/runtime/error_boundary.hpp"

extern "C" {
#include <access/xact.h>
#include <tcop/pquery.h>
}

namespace pdr::pg {
namespace {

void send_notice(const std::string& message, const char* hint) {
  call([&] { ereport(NOTICE, (errmsg("%s", message.c_str()), errhint("%s", hint))); });
}

}  // namespace

// A statement's portal goes when it ends. A cursor's may stay, which the start time tells apart.
bool OncePerStatement::is_first_time() {
  const TimestampTz statement = GetCurrentStatementStartTimestamp();
  if (watching_ && statement == said_in_) return false;
  said_in_ = statement;
  if (!watching_) {
    watching_ = true;
    at_end_.func = [](void* self) { static_cast<OncePerStatement*>(self)->watching_ = false; };
    at_end_.arg = this;
    MemoryContextRegisterResetCallback(
        ActivePortal != nullptr ? ActivePortal->portalContext : TopTransactionContext, &at_end_);
  }
  return true;
}

void notice_once(const std::string& message, const char* hint) {
  static OncePerStatement once;
  if (once.is_first_time()) send_notice(message, hint);
}

Datum too_small_to_flag(FunctionCallInfo fcinfo, double rows, double level) {
  static OncePerStatement once;
  if (once.is_first_time()) {
    send_notice("level " + to_text(level) + " needs at least " + to_text(rows_needed(level)) +
                    " values, and a group has " + to_text(rows),
                "Flags in such groups are NULL. Use larger groups or a higher level.");
  }
  PG_RETURN_NULL();
}

}  // namespace pdr::pg
