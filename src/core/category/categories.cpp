#include "core/category/categories.hpp"

#include <algorithm>

#include "core/fit/ranking.hpp"

namespace pdr {

Index Categories::add(std::string_view name, double count) {
  const Index category = names_.add(name);
  if (category == size()) counts_.push_back(0);
  counts_[category] += count;
  rows_ += count;
  return category;
}

Vector<double> Categories::ranks() const {
  Ranking ranking(counts_, counts_, rows_);
  const Doubles ranks = ranking.ranks();
  return {ranks.begin(), ranks.end()};
}

Vector<Index> Categories::most_probable(double fraction) const {
  check_fraction(fraction);
  const double least = Ranking(counts_, counts_, rows_).last_tie_within(fraction).lowest;
  Vector<Index> members;
  for (Index i = 0; i < size(); poll_at(++i)) {
    if (counts_[i] >= least) members.push_back(i);
  }
  std::size_t steps = 0;
  std::sort(members.begin(), members.end(), [&](Index a, Index b) {
    poll_at(++steps);
    return counts_[a] != counts_[b] ? counts_[a] > counts_[b] : name(a) < name(b);
  });
  return members;
}

void Categories::write(ByteWriter& writer) const {
  for (Index i = 0; i < size(); poll_at(++i)) {
    writer.put_text(name(i));
    writer.put_number(static_cast<std::uint64_t>(counts_[i]));
  }
}

void Categories::merge(ByteReader& reader) {
  for (std::size_t i = 0; reader.remaining() > 0; poll_at(++i)) {
    const std::string_view name = reader.text();
    add(name, static_cast<double>(reader.number()));
  }
}

}  // namespace pdr
