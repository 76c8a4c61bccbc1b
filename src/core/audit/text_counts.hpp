#pragma once

#include "core/tally/texts.hpp"

namespace pdr {

// Distinct texts, and the number of rows that have each.
class TextCounts {
 public:
  // Returns the text's number.
  Index add(std::string_view text, double rows = 1) {
    const Index number = texts_.add(text);
    counts_.resize(texts_.size(), 0);
    counts_[number] += rows;
    rows_ += rows;
    return number;
  }

  [[nodiscard]] std::size_t size() const { return counts_.size(); }
  [[nodiscard]] double rows() const { return rows_; }
  [[nodiscard]] std::string_view text(std::size_t number) const { return texts_[number]; }
  [[nodiscard]] double count(std::size_t number) const { return counts_[number]; }

  // visit(text, rows) for each text.
  void for_each(const auto& visit) const {
    for (std::size_t i = 0; i < size(); poll_at(++i)) visit(texts_[i], counts_[i]);
  }

  [[nodiscard]] double rows_where(const auto& holds) const {
    double found = 0;
    for_each([&](std::string_view text, double rows) { found += holds(text) ? rows : 0; });
    return found;
  }

  // Whether it holds for this share of the rows. A hopeless case ends early.
  [[nodiscard]] bool mostly(double share, const auto& holds) const {
    double left = rows_;
    for (std::size_t i = 0; i < size() && left >= share * rows_; poll_at(++i)) {
      if (!holds(texts_[i])) left -= counts_[i];
    }
    return left >= share * rows_;
  }

  // Of several, the first in byte order.
  [[nodiscard]] std::string_view commonest() const {
    std::pair<double, std::string_view> best;
    for_each([&](std::string_view text, double rows) { best = std::min(best, {-rows, text}); });
    return best.second;
  }

 private:
  Dictionary texts_;
  Vector<double> counts_;
  double rows_ = 0;
};

}  // namespace pdr
