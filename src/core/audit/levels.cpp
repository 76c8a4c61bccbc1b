#include "core/audit/levels.hpp"

#include <cmath>
#include <numeric>

#include "core/tally/accumulator.hpp"

namespace pdr {
namespace {

auto bytes_of(double number) {
  return std::bit_cast<std::array<char, sizeof number>>(
      little_endian(std::bit_cast<std::uint64_t>(number + 0.0)));
}

}  // namespace

Levels::Levels(const Cells& texts) : are_texts_(true) {
  Dictionary names;
  Vector<Index> counts;
  for (std::size_t row = 0; row < texts.is_null.size(); poll_at(++row)) {
    if (texts.is_null[row] != 0) continue;
    const Index level = names.add(texts.texts[row]);
    counts.resize(names.size(), 0);
    ++counts[level];
  }
  keep_by_count(names, counts);
}

Levels::Levels(Doubles numbers) {
  const Tally tally = tally_of_rows(numbers);
  Dictionary names;
  for (const double value : tally.values) names.add({bytes_of(value).data(), sizeof value});
  keep_by_count(names, {tally.counts.begin(), tally.counts.end()});
}

void Levels::keep_by_count(const Dictionary& names, const Vector<Index>& counts) {
  Vector<Index> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](Index a, Index b) {
    return counts[a] != counts[b] ? counts[a] > counts[b] : names[a] < names[b];
  });
  for (const Index i : order) {
    names_.add(names[i]);
    counts_.push_back(counts[i]);
    poll_at(counts_.size());
  }
}

Index Levels::of(double number) const {
  return std::isnan(number) ? kNullLevel : of({bytes_of(number).data(), sizeof number});
}

}  // namespace pdr
