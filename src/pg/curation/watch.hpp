// A row of pdr_watches, and the only way in which its expressions are run.
#pragma once

#include "pg/curation/report_spec.hpp"

namespace pdr::pg {

enum class Action : std::uint8_t { off, warn, record, reject };

// Keys and groups go into indexes, beside the watch's name.
constexpr std::size_t kLongestKey = 1800;

struct Watch {
  // Empty if the current role sees none of that name.
  static std::optional<Watch> find(const std::string& schema, std::string_view name);

  // The watch named by a call's first argument. Throws unless the caller has its owner's rights,
  // and both the owner and the source still exist.
  static Watch of_caller(FunctionCallInfo fcinfo);

  int id;
  HostString name;
  Oid owner;
  HostString search_path;
  HostString source_name;  // as it was when the watch was made
  Action action;
  bool shows_figures;
  bool is_paused;  // its guard waits for a restore to end
  ReportSpec spec;
};

// Becomes a role until it ends, as REFRESH MATERIALIZED VIEW does. Unlike after SET ROLE, the
// code that then runs can neither change back nor leave anything behind for the session to run.
class AsRole {
 public:
  explicit AsRole(Oid role);
  ~AsRole();
  AsRole(const AsRole&) = delete;
  AsRole& operator=(const AsRole&) = delete;

 private:
  Oid outer_role_ = InvalidOid;
  int outer_context_ = 0;
};

// Becomes a watch's owner, takes the watch's search_path, and fixes the settings that shape a key's
// text.
class AsAuthor {
 public:
  explicit AsAuthor(const Watch& watch);

 private:
  struct Settings {
    Settings();
    ~Settings();
    Settings(const Settings&) = delete;
    Settings& operator=(const Settings&) = delete;

    int level;
  };

  AsRole role_;
  Settings settings_;
};

}  // namespace pdr::pg
