// The passes of an audit over a relation: one to draw the sample, and one to judge the rows.
#pragma once

#include "core/audit/sampler.hpp"
#include "pg/audit/inspector.hpp"
#include "pg/audit/source.hpp"

namespace pdr::pg {

class TableAudit {
 public:
  // Draws the sample and fits the model.
  TableAudit(Source& source, NullableDatum settings, Vector<HostString> notes);

  [[nodiscard]] const TableModel& model() const { return model_; }

  // Shows every row of the source to the visitor, a batch at a time.
  void inspect(const std::function<void(Inspector& inspector)>& visit);

 private:
  RowSample draw_sample(NullableDatum settings);
  void check_key(const TupleTableSlot& row) const;
  void check_repeated_key(std::uint64_t hash);

  Source& source_;
  RowReader reader_;
  std::optional<Texts> tags_;  // of all the rows as they came, if the sample is the whole table
  RowSample sample_;
  TableModel model_;
};

}  // namespace pdr::pg
