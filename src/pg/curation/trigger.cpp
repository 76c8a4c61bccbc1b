// The trigger that pdr_guard puts on a watch's source.
#include "pg/curation/attempt.hpp"
#include "pg/curation/guarded_watch.hpp"
#include "pg/curation/rights.hpp"
#include "pg/curation/row_movement.hpp"

extern "C" {
#include <access/table.h>
#include <commands/trigger.h>
#include <utils/acl.h>
}

namespace pdr::pg {
namespace {

bool are_same(const Entry& a, const Entry& b) {
  return a.has_value == b.has_value && a.group == b.group &&
         ordered_key(a.reading.value) == ordered_key(b.reading.value) &&
         ordered_key(a.reading.given) == ordered_key(b.reading.given);
}

// One trigger during one statement.
class Guard {
 public:
  void inspect(FunctionCallInfo fcinfo, const TriggerData& event) {
    if (!std::exchange(started_, true)) start(fcinfo, event);
    if (evaluator_ == nullptr) return;
    MemoryContextReset(evaluator_->row_memory());
    const MemoryScope scope(evaluator_->row_memory());
    if (TRIGGER_FIRED_BY_DELETE(event.tg_event)) {
      if (!was_moved(event.tg_trigtuple)) return;
      return note_moved_row(watch(), event.tg_trigtuple, former_entry(event.tg_trigslot));
    }
    const bool is_update = TRIGGER_FIRED_BY_UPDATE(event.tg_event);
    TupleTableSlot* row = is_update ? event.tg_newslot : event.tg_trigslot;
    const auto moved = is_update ? std::nullopt : take_moved_row(watch(), event.tg_trigtuple);
    if (is_restricted_) unchecked_ = row;
    if (!evaluator_->is_pure() && is_hidden()) return;
    Entry entry;
    if (!compute(evaluator_->is_pure(), [&] { entry = evaluator_->entry(row); })) return;
    if (!entry.has_value || (moved && are_same(entry, *moved))) return;
    if (is_update && are_same(entry, former_entry(event.tg_trigslot))) return;
    const auto opinion = guarded_->consider(entry);
    if (opinion && !is_hidden()) act(row, entry, *opinion);
  }

 private:
  [[nodiscard]] const Watch& watch() const { return guarded_->watch(); }

  void start(FunctionCallInfo fcinfo, const TriggerData& event) {
    relation_ = event.tg_relation;
    guarded_ = GuardedWatch::find(fcinfo, event.tg_trigger->tgargs[0], relation_);
    if (guarded_ == nullptr) return;
    if (watch().is_paused) {
      return say(false, "Nothing is checked after a restore, until pdr_refresh or pdr_guard.");
    }
    constexpr const char* kLapsed =
        "Nothing is checked, since its owner lacks SELECT or TRIGGER on the source.";
    if (!owner_may_trigger(watch())) return say(false, kLapsed);
    MemoryContext statement = fcinfo->flinfo->fn_mcxt;
    const auto parse = [&] { expressions_ = &guarded_->expressions(relation_, statement); };
    if (guarded_->has_parsed(relation_)) {
      parse();
    } else if (!compute(false, parse)) {
      return;
    }
    if (!owner_may_read(watch(), *expressions_)) return say(false, kLapsed);
    is_restricted_ = is_restricted(watch().owner, watch().spec.source);
    const MemoryScope scope(statement);
    evaluator_ = new Evaluator(watch(), *expressions_);
  }

  // A row that the owner cannot see is no part of the watch. Asking takes a query, so it waits
  // until the answer matters.
  bool is_hidden() {
    const TupleTableSlot* row = std::exchange(unchecked_, nullptr);
    if (row == nullptr) return false;
    bool seen = false;
    if (attempt(false, [&] { seen = owner_sees(watch(), relation_, row->tts_tid); })) {
      say(watch().action == Action::reject, "The row cannot be checked: a policy fails on it.");
    }
    return !seen;
  }

  // Only 'reject' may stop a write, even if the watch's expression fails on it.
  template <class Code>
  bool compute(bool is_pure, Code code) {
    if (expressions_ != nullptr && !expressions_->may_fail) {
      code();
      return true;
    }
    const std::optional<std::string> failure = attempt(is_pure, std::ref(code));
    if (failure && !is_hidden()) {
      say(watch().action == Action::reject,
          "The row cannot be checked" + (shows_figures() ? ": " + *failure + "." : "."));
    }
    return !failure;
  }

  Entry former_entry(TupleTableSlot* row) {
    Entry entry;
    attempt(evaluator_->is_pure(), [&] { entry = evaluator_->entry(row); });
    return entry;
  }

  void act(TupleTableSlot* row, const Entry& entry, const GuardedWatch::Opinion& opinion) {
    const auto& [found, usual, basis] = opinion;
    const bool listed = found.reason != Reason::none;
    if (!listed && std::exchange(said_no_model_, true)) return;

    std::optional<std::string_view> key;
    if (!compute(expressions_->is_pure[ReportSpec::kKey], [&] { key = evaluator_->key(row); }))
      return;
    if (listed && key) {
      if (guarded_->is_genuine(*key, entry.reading.value)) return;
      if (watch().action == Action::record && key->size() <= kLongestKey) {
        return guarded_->record(*key, entry, opinion);
      }
    }
    // A new group, or a rare given, may differ from the rest with good reason.
    const bool refused = watch().action == Action::reject &&
                         (found.is_invalid() ||
                          (found.is_far() && basis == Basis::its_group && !found.ignores_given));
    if (!shows_figures()) return say(refused, advice_without_figures(found, basis));
    say(refused, advice(entry.reading, found, *usual, watch().spec.rules, basis),
        may_see(expressions_->key_columns, expressions_->is_pure[ReportSpec::kKey]) ? key
                                                                                    : std::nullopt);
  }

  // The message goes to the session's role, even from within a SECURITY DEFINER function.
  bool may_see(const Bitmapset* columns, bool is_pure) {
    const Oid role = GetOuterUserId();
    return call([&] { return has_privs_of_role(role, watch().owner); }) ||
           (is_pure && may_read_every_row(role, watch().spec.source, columns));
  }

  bool shows_figures() {
    return watch().shows_figures || may_see(evaluator_ != nullptr ? expressions_->columns : nullptr,
                                            evaluator_ != nullptr && evaluator_->is_pure());
  }

  void say(bool refused, const std::string& text, std::optional<std::string_view> key = {}) {
    const std::string message = "watch \"" + std::string(watch().name) + "\"" +
                                (key ? ", key " + std::string(*key) : "") + ": " + text;
    call([&] {
      ereport(
          refused ? ERROR : WARNING,
          (errcode(refused ? ERRCODE_CHECK_VIOLATION : ERRCODE_WARNING),
           errmsg("%s", message.c_str()),
           refused ? errhint("Correct the value, or ask a curator to review it as genuine.") : 0));
    });
  }

  bool started_ = false;
  bool said_no_model_ = false;
  bool is_restricted_ = false;
  const TupleTableSlot* unchecked_ = nullptr;  // the current row, while it may yet be hidden
  Relation relation_ = nullptr;
  GuardedWatch* guarded_ = nullptr;
  const Expressions* expressions_ = nullptr;
  Evaluator* evaluator_ = nullptr;  // null where there is nothing to do
};

}  // namespace

PDR_FUNCTION(pdr_guard_trigger) {
  const auto* event = reinterpret_cast<const TriggerData*>(fcinfo->context);
  if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_AFTER(event->tg_event) ||
      !TRIGGER_FIRED_FOR_ROW(event->tg_event) || event->tg_trigger->tgnargs != 1) {
    refuse(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED,
           "pdr_guard_trigger must fire after each row, with a watch's name",
           "Use pdr_guard to create the trigger.");
  }
  CallSite::of(fcinfo).state<Guard>().inspect(fcinfo, *event);
  PG_RETURN_POINTER(nullptr);
}

// Throws unless a guard can compute the watch's expressions, and its owner has the rights.
PDR_FUNCTION(pdr_validate_guard) {
  const Watch watch = Watch::of_caller(fcinfo);
  Relation source = call([&] { return table_open(watch.spec.source, AccessShareLock); });
  const Expressions parsed(watch, source);
  call([=] { table_close(source, NoLock); });
  if (!owner_may_trigger(watch) || !owner_may_read(watch, parsed)) {
    const std::string owner =
        call([&] { return quote_identifier(GetUserNameFromId(watch.owner, false)); });
    const std::string name = watch.spec.source_name();
    refuse(ERRCODE_INSUFFICIENT_PRIVILEGE,
           owner + ", who owns watch \"" + watch.name.c_str() + "\", may not guard " + name,
           "Ask for: GRANT SELECT, TRIGGER ON " + name + " TO " + owner);
  }
  PG_RETURN_VOID();
}

}  // namespace pdr::pg
