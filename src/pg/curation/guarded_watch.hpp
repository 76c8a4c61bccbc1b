// What a backend knows of a guarded watch. It reads pdr's tables as their owner, since the role
// that writes to the source need have no right to the watch.
#pragma once

#include <functional>
#include <map>

#include "core/curation/wording.hpp"
#include "core/tally/texts.hpp"
#include "pg/curation/expressions.hpp"

namespace pdr::pg {

class GuardedWatch : public OnHost {
 public:
  // Null unless the watch exists, is guarded, and has this relation or an ancestor as its source.
  // The result lasts at least until the end of the transaction.
  static GuardedWatch* find(FunctionCallInfo fcinfo, const char* name, Relation relation);

  GuardedWatch(Watch watch, const std::string& schema, Oid tables_owner);

  [[nodiscard]] const Watch& watch() const { return watch_; }
  [[nodiscard]] bool has_parsed(Relation relation) const;

  // The watch's expressions over a relation. Those that cannot be cached go in the statement's
  // memory.
  const Expressions& expressions(Relation relation, MemoryContext statement);

  struct Opinion {
    Judgement found;
    const Usual* usual;
    Basis basis;
  };

  // Empty where the value passes, and the watch has a model for it.
  std::optional<Opinion> consider(const Entry& entry);

  bool is_genuine(std::string_view key, double value);
  void record(std::string_view key, const Entry& entry, const Opinion& opinion);

 private:
  std::unique_ptr<Judge> load(const char* condition, std::optional<std::string_view> group);
  Judge* judge_of(std::string_view group);

  Watch watch_;
  HostString schema_;
  Oid tables_owner_;  // the owner of pdr's tables
  MemoryContext memory_ = CurrentMemoryContext;
  std::map<Oid, Expressions*, std::less<>, Allocator<std::pair<const Oid, Expressions*>>> parsed_;
  Dictionary groups_;
  Vector<std::unique_ptr<Judge>> judges_;  // null for a group without a model
  std::unique_ptr<Judge> whole_;
  bool has_model_ = false;
};

}  // namespace pdr::pg
