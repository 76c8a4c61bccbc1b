#include "core/category/categories.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include "core/base/error.hpp"
#include "core/fit/ranking.hpp"
#include "core/tally/tally.hpp"

namespace pdr {
namespace {

// Grows in steps that can be cancelled, which a vector's own copying of gigabytes cannot.
void append(Vector<char>& text, std::string_view more) {
  constexpr std::size_t kStep = 1 << 22;
  const auto copy = [](std::string_view from, Vector<char>& to) {
    const std::size_t start = to.size();
    to.resize(start + from.size());
    for (std::size_t done = 0; done < from.size(); done += kStep) {
      if (done > 0) poll();
      from.copy(&to[start + done], kStep, done);
    }
  };
  if (more.size() > text.capacity() - text.size()) {
    Vector<char> larger;
    larger.reserve(2 * text.size() + more.size());
    copy({text.data(), text.size()}, larger);
    text.swap(larger);
  }
  copy(more, text);
}

}  // namespace

Index Categories::add(std::string_view name, double count) {
  if (2 * size() >= slots_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
  for (std::size_t step = 0;; poll_at(++step)) {
    Slot& slot = slots_[(hash + step) & (slots_.size() - 1)];
    if (slot.category == kFree) {
      if (size() == kMostDistinct) {
        throw Error(Fault::too_large,
                    "a group has more than " + std::to_string(kMostDistinct) + " categories",
                    "Use smaller groups.");
      }
      append(names_, name);
      ends_.push_back(names_.size());
      counts_.push_back(0);
      slot = {hash, static_cast<Index>(size() - 1)};
    } else if (slot.hash != hash || this->name(slot.category) != name) {
      continue;
    }
    counts_[slot.category] += count;
    rows_ += count;
    return slot.category;
  }
}

void Categories::grow() {
  Vector<Slot> slots(std::max<std::size_t>(8, 2 * slots_.size()));
  for (std::size_t i = 0; i < slots.size(); poll_at(++i)) slots[i] = {0, kFree};
  const std::size_t mask = slots.size() - 1;
  for (std::size_t i = 0; i < slots_.size(); poll_at(++i)) {
    if (slots_[i].category == kFree) continue;
    std::size_t place = slots_[i].hash & mask;
    while (slots[place].category != kFree) poll_at(place = (place + 1) & mask);
    slots[place] = slots_[i];
  }
  slots_.swap(slots);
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
