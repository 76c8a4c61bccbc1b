#pragma once

#include "core/audit/table_model.hpp"

namespace pdr {

// Some rows as a model sees them: read, judged column by column, and predicted from each other.
class Frame {
 public:
  enum class Flaw : std::uint8_t {
    none,
    null,
    blank,
    unreadable,
    not_finite,
    beyond_limit,
    declared
  };

  struct Column {
    Vector<double> values;  // NaN in a cell with a flaw
    Vector<Flaw> flaws;
    Vector<float> alone;  // each value's score in its column, or 0 if that is ordinary
    Predictions predictions;
  };

  // A value with this score is too suspect to predict others by.
  static constexpr float kUnreliable = 6;

  explicit Frame(const TableModel& model) : model_(&model) {}

  // The first step: it finds the values, the flaws and the levels of categories.
  void read(const Batch& batch);
  // Or it takes those from some rows of another frame. The values may then be changed.
  void copy(const Frame& from, std::span<const Index> rows);
  // The second: each value's score alone, and the features and levels of those that are reliable.
  void judge_alone();
  void predict();

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] const Column& column(Index i) const { return columns_[i]; }
  void set_value(Index column, Index row, double value) { columns_[column].values[row] = value; }
  [[nodiscard]] Inputs inputs() const { return {features_, levels_}; }

  // A value's score given its row, by the predictor's tails and by its inner tails.
  struct Scores {
    double sure = 0;
    double keen = 0;
  };
  // They are 0 where the column has no predictor.
  [[nodiscard]] Scores context_scores(Index column, Index row) const {
    const auto& predictor = model_->columns()[column].predictor;
    if (!predictor) return {};
    const double deviation = columns_[column].predictions.deviations[row];
    const double sure = predictor->tails().score(deviation);
    return {sure, sure < 1.5 ? sure : std::max(sure, predictor->inner_tails().score(deviation))};
  }

 private:
  void resize(std::size_t rows);
  void read_numbers(Index index, const Cells& cells);
  void read_categories(Index index, const Cells& cells);
  void judge_alone(Index index);

  const TableModel* model_;
  std::size_t rows_ = 0;
  Vector<Column> columns_;
  Vector<Features> features_;
  LevelTable levels_;
  Vector<double> reliable_;
  Vector<double> scratch_;
};

}  // namespace pdr
