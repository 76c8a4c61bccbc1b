// The state that every aggregate over one column shares.
#pragma once

#include <optional>

#include "core/fit/ranking.hpp"
#include "core/tally/accumulator.hpp"
#include "pg/runtime/aggregate.hpp"

namespace pdr::pg {

// The fraction of mpr_interval or mpr_categories, which all rows of a group must agree on.
class GroupFraction {
 public:
  // From a transition function's third argument, or the default if that is no fraction.
  static std::optional<double> given(FunctionCallInfo fcinfo, CallSite& site);

  [[nodiscard]] std::optional<double> get() const;
  void use(std::optional<double> fraction);

  void write(ByteWriter& writer) const { writer.put_real(value_); }
  void merge(ByteReader& reader) { use(GroupFraction(reader.real()).get()); }

  GroupFraction() = default;

 private:
  static constexpr double kUnset = 0;
  static constexpr double kNull = -1;

  explicit GroupFraction(double value) : value_(value) {}

  double value_ = kUnset;
};

struct Group {
  Accumulator values;
  CollapseCheck collapse;
  GroupFraction fraction;
  const Options* options = nullptr;  // most groups share the defaults

  void use(const Options& given);
  void write(ByteWriter& writer);
  void merge(ByteReader& reader);

  // The rows so far, for a final function. The state stays ready for more rows.
  Sample sample(FunctionCallInfo fcinfo) {
    const MemoryScope scope(aggregate_memory(fcinfo));
    const Sample sample = values.tally().sample();
    collapse.check(sample.rows);
    return sample;
  }
};

// A pdr_model.
varlena* encoded(const Sample& sample, const Options& options);

}  // namespace pdr::pg
