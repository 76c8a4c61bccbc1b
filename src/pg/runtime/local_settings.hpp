#pragma once

#include <cstring>

#include "pg/runtime/error_boundary.hpp"

extern "C" {
#include <utils/guc.h>
}

namespace pdr::pg {

// Changes settings until it ends, as a function's SET clause does. It works in a parallel worker.
class LocalSettings {
 public:
  LocalSettings() = default;
  ~LocalSettings() {
    if (level_ != 0) AtEOXact_GUC(false, level_);
  }
  LocalSettings(const LocalSettings&) = delete;
  LocalSettings& operator=(const LocalSettings&) = delete;

  void set(const char* name, const char* value) {
    call([&] {
      if (std::strcmp(GetConfigOption(name, false, false), value) == 0) return;
      if (level_ == 0) level_ = NewGUCNestLevel();
      set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
    });
  }

 private:
  int level_ = 0;
};

}  // namespace pdr::pg
