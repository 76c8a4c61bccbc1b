// Discrete ranking for names. Two names are one category if they have the same bytes.
#pragma once

#include <cstddef>
#include <string_view>

#include "core/base/bytes.hpp"
#include "core/base/memory.hpp"
#include "core/tally/texts.hpp"

namespace pdr {

// Counts the rows of each category. Categories are numbered as they first appear.
class Categories {
 public:
  Index add(std::string_view name, double count = 1);

  [[nodiscard]] std::size_t size() const { return counts_.size(); }
  [[nodiscard]] double rows() const { return rows_; }
  [[nodiscard]] std::string_view name(Index i) const { return names_[i]; }

  // The rank of each category.
  [[nodiscard]] Vector<double> ranks() const;

  // The fewest categories that hold this fraction of the rows, ties included. The commonest come
  // first, and those that tie are in the order of their bytes. There must be rows.
  [[nodiscard]] Vector<Index> most_probable(double fraction) const;

  // The names and counts, on their way from a parallel worker. This is not a stored form.
  void write(ByteWriter& writer) const;
  void merge(ByteReader& reader);

 private:
  Dictionary names_;
  Vector<double> counts_;
  double rows_ = 0;
};

}  // namespace pdr
