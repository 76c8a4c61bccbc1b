#include "pg/curation/attempt.hpp"

#include "pg/runtime/error_boundary.hpp"

extern "C" {
#include <access/xact.h>
#include <utils/resowner.h>
}

namespace pdr::pg {

std::optional<std::string> attempt(bool is_pure, const std::function<void()>& code) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  const auto end_subtransaction = [=](void (*end)()) {
    if (is_pure) return;
    call(end);
    MemoryContextSwitchTo(memory);
    CurrentResourceOwner = owner;
  };
  if (!is_pure) {
    call([] { BeginInternalSubTransaction(nullptr); });
    MemoryContextSwitchTo(memory);
  }

  ErrorData* error = nullptr;
  try {
    call([&] { at_boundary(std::ref(code)); });
  } catch (const PendingError&) {
    error = call(CopyErrorData);
    FlushErrorState();
  }
  end_subtransaction(error == nullptr ? ReleaseCurrentSubTransaction
                                      : RollbackAndReleaseCurrentSubTransaction);
  if (error == nullptr) return std::nullopt;

  const int kind = ERRCODE_TO_CATEGORY(error->sqlerrcode);
  const bool goes_on =
      is_pure ? kind != ERRCODE_DATA_EXCEPTION
              : kind == ERRCODE_OPERATOR_INTERVENTION || kind == ERRCODE_TRANSACTION_ROLLBACK;
  if (goes_on) call([=] { ReThrowError(error); });
  return error->message;
}

}  // namespace pdr::pg
