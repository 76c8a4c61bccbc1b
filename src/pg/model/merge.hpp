// pdr_merge. Its state has the model's own type, since Citus splits no aggregate whose state is
// `internal`. To spare each step an encoding of all the rows so far, the state is an "expanded"
// value, which PostgreSQL flattens only when it must.
#pragma once

#include <string_view>

#include "pg/runtime/arguments.hpp"

namespace pdr::pg {

// The merge of the models that have been added so far. It is never destroyed, so it must hold only
// the host's memory.
class Merger : public OnHost {
 public:
  virtual void add(std::string_view bytes) = 0;
  virtual varlena* encoded() = 0;

 protected:
  ~Merger() = default;
};

// The body of a strict function (model, model) that is both transition and combine function.
Datum merge_step(FunctionCallInfo fcinfo, Merger* (*new_merger)());

}  // namespace pdr::pg
