// A stored model as a function's argument.
#pragma once

#include <optional>

#include "core/model/model.hpp"
#include "pg/model/cache.hpp"
#include "pg/runtime/arguments.hpp"

namespace pdr::pg {

// Reads no more than a model's header, and of a TOASTed model only once for each call site.
Digest digest_of(char kind, Datum model, CallSite& site);

// A model's bytes, or at least the first so many, detoasted until this ends.
class Detoasted {
 public:
  explicit Detoasted(Datum model);
  Detoasted(Datum model, int first);
  ~Detoasted();
  Detoasted(const Detoasted&) = delete;
  Detoasted& operator=(const Detoasted&) = delete;

  [[nodiscard]] std::string_view bytes() const {
    return {VARDATA_ANY(value_), VARSIZE_ANY_EXHDR(value_)};
  }

 private:
  Datum given_;
  varlena* value_;
};

// Opens the model only once something needs more than its digest. `Opened` is made from the
// stored bytes, and names their kind as kKind.
template <class Opened>
class Stored {
 public:
  Stored(Datum model, CallSite& site)
      : model_(model), digest_(digest_of(Opened::kKind, model, site)) {}
  Stored(FunctionCallInfo fcinfo, int argument)
      : Stored(PG_GETARG_DATUM(argument), CallSite::of(fcinfo)) {}

  // Returns use(opened model), on the terms of Cached::use().
  template <class Use>
  auto use(Use use) {
    if (!opened_) {
      opened_.emplace(Cache::of_models(), digest_, 0);
      if (!*opened_) opened_->emplace(Detoasted(model_).bytes());
    }
    return opened_->use(use);
  }

  // The remembered Answer to this model and parameter. If it is false, emplace() one.
  template <class Answer>
  Cached<Answer> remembered(double parameter = 0) const {
    return {Cache::of_answers(), digest_, parameter};
  }

 private:
  Datum model_;
  Digest digest_;
  std::optional<Cached<Opened>> opened_;
};

// Fills an answer that is not yet remembered with a copy of make(opened model).
template <class Answer, class Opened, class Make>
void remember(Cached<Answer>& answer, Stored<Opened>& model, Make make) {
  if (answer) return;
  const Answer made = model.use(make);
  answer.emplace(made);
}

using StoredModel = Stored<Model>;

}  // namespace pdr::pg
