#include "core/tally/collapse.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace pdr {

void CollapseCheck::add(double rounded, std::uint64_t hash, double count) {
  constexpr std::size_t kSampleSize = 256;
  large_rows_ += count;
  const Value value{hash, rounded};
  if (sample_.size() == kSampleSize && value >= sample_.back()) return;
  const auto place = std::ranges::lower_bound(sample_, value) - sample_.begin();
  if (place < std::ssize(sample_) && sample_[place] == value) return;
  if (sample_.size() == kSampleSize) sample_.pop_back();
  sample_.insert(sample_.begin() + place, value);
}

void CollapseCheck::check(double rows) const {
  constexpr double kNeighbours = 100;
  if (2 * large_rows_ <= rows) return;
  Vector<double> values;
  for (const Value& value : sample_) values.push_back(value.rounded);
  std::ranges::sort(values);
  const std::size_t most = values.size() / 2 + 1;
  for (std::size_t first = 0; first + most <= values.size(); ++first) {
    const Doubles run(&values[first], most);
    const auto merged = std::ranges::adjacent_find(run);
    if (merged == run.end()) continue;
    const double step = std::abs(*merged) - std::nextafter(std::abs(*merged), 0);
    if (run.back() - run.front() >= kNeighbours * step) continue;
    throw Error(Fault::inexact,
                "the values near " + to_text(*merged) +
                    " are too close together for float8, which has too few digits for them",
                "Subtract an offset first, such as the smallest value. To have them rounded, "
                "cast them to float8.");
  }
}

void CollapseCheck::write(ByteWriter& writer) const {
  writer.put_real(large_rows_);
  writer.put_array(sample_);
}

void CollapseCheck::merge(ByteReader& reader) {
  large_rows_ += reader.real();
  for (const Value& value : reader.array<Value>()) add(value.rounded, value.hash, 0);
}

}  // namespace pdr
