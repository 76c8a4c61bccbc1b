#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "core/bias/two_samples.hpp"

namespace pdr {

// The share of the best-scored pairs of residues that are in contact. Its memory follows `top`,
// and not the number of pairs.
class ContactPrecision {
 public:
  // Every pair must give the same `top`.
  void add(double score, double distance, std::int64_t separation, std::int64_t top);

  // The precision, or empty if no pair counts.
  std::optional<double> precision();

  void write(ByteWriter& writer);
  void merge(ByteReader& reader);

 private:
  void set_top(std::int64_t top);
  void drop_all_but_top();

  TwoSamples scores_;  // by whether the pair is in contact
  std::int64_t top_ = 0;
  std::int64_t added_ = 0;  // pairs since the last drop_all_but_top()
  double cut_ = -HUGE_VAL;  // the lowest score that can still be among the top
};

}  // namespace pdr
