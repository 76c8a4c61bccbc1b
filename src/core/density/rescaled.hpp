#pragma once

#include "core/tally/tally.hpp"

namespace pdr {

// A sample whose values are multiplied by a power of two, so that distances between them do not
// overflow. With a unit of 1 it copies nothing. Values that were distinct may come to repeat.
class Rescaled {
 public:
  Rescaled(const Sample& sample, double unit) : unit_(unit), sample_(sample) {
    if (unit == 1) return;
    values_.resize(sample.size());
    for (std::size_t i = 0; i < values_.size(); ++i) {
      values_[i] = sample.values[i] * unit;
      poll_at(i);
    }
    sample_.values = values_;
  }

  // Makes room for several times the sample's whole range.
  explicit Rescaled(const Sample& sample)
      : Rescaled(sample,
                 -sample.values.front() < 1e290 && sample.values.back() < 1e290 ? 1 : 0x1p-8) {}

  Rescaled(const Rescaled&) = delete;
  Rescaled& operator=(const Rescaled&) = delete;

  [[nodiscard]] const Sample& sample() const { return sample_; }
  [[nodiscard]] double unit() const { return unit_; }

 private:
  double unit_;
  Vector<double> values_;
  Sample sample_;
};

}  // namespace pdr
