#include "core/audit/frame.hpp"

namespace pdr {
namespace {

using Role = ColumnModel::Role;
constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

bool is_declared(const ColumnSpec& spec, std::string_view text) {
  return std::ranges::find(spec.missing_texts, text) != spec.missing_texts.end();
}

}  // namespace

void Frame::resize(std::size_t rows) {
  rows_ = rows;
  columns_.resize(model_->columns().size());
  features_.resize(columns_.size());
  levels_.resize(columns_.size());
}

void Frame::read(const Batch& batch) {
  resize(batch.rows);
  for (Index i = 0; i < columns_.size(); ++i) {
    const Role role = model_->columns()[i].role;
    if (role == Role::number) read_numbers(i, batch.columns[i]);
    if (role == Role::category) read_categories(i, batch.columns[i]);
    if (rows_ > 1) poll();
  }
}

void Frame::read_numbers(Index index, const Cells& cells) {
  const ColumnSpec& spec = model_->specs()[index];
  const ColumnModel& model = model_->columns()[index];
  auto& [values, flaws, alone, predictions] = columns_[index];
  values.resize(rows_);
  flaws.assign(rows_, Flaw::none);
  if (!model.reading) std::copy_n(cells.numbers.data(), rows_, values.data());
  for (std::size_t row = 0; model.reading && row < rows_; ++row) {
    const std::string_view text = cells.texts[row];
    const std::optional<double> value = model.reading->parse(text);
    values[row] = is_declared(spec, text) ? kAbsent : value.value_or(kAbsent);
    if (!std::isnan(values[row]) || cells.is_null[row] != 0) continue;
    flaws[row] = is_declared(spec, text) ? Flaw::declared
                 : means_nothing(text)   ? Flaw::blank
                                         : Flaw::unreadable;
  }
  const Span valid = model.valid;
  for (std::size_t row = 0; row < rows_; ++row) {
    const double x = values[row];
    const bool declared = !spec.missing.empty() && std::ranges::count(spec.missing, x) > 0;
    if (valid.holds(x) && cells.is_null[row] == 0 && !declared) continue;
    values[row] = kAbsent;
    if (flaws[row] != Flaw::none) continue;
    flaws[row] = cells.is_null[row] != 0 ? Flaw::null
                 : declared              ? Flaw::declared
                 : std::isfinite(x)      ? Flaw::beyond_limit
                                         : Flaw::not_finite;
  }
}

void Frame::read_categories(Index index, const Cells& cells) {
  const ColumnSpec& spec = model_->specs()[index];
  const Levels& levels = model_->levels()[index];
  Vector<Flaw>& flaws = columns_[index].flaws;
  flaws.assign(rows_, Flaw::none);
  levels_[index].resize(rows_);
  for (std::size_t row = 0; row < rows_; ++row) {
    if (is_declared(spec, cells.texts[row])) flaws[row] = Flaw::declared;
    if (cells.is_null[row] != 0) flaws[row] = Flaw::null;
    levels_[index][row] = flaws[row] == Flaw::none ? levels.of(cells.texts[row]) : kNullLevel;
  }
}

void Frame::copy(const Frame& from, std::span<const Index> rows) {
  resize(rows.size());
  const auto gather = [&](const auto& all, auto& some) {
    some.resize(rows_);
    for (std::size_t i = 0; i < rows_; ++i) some[i] = all[rows[i]];
  };
  for (Index i = 0; i < columns_.size(); ++i) {
    const Role role = model_->columns()[i].role;
    if (role == Role::number) gather(from.columns_[i].values, columns_[i].values);
    if (role == Role::category) gather(from.levels_[i], levels_[i]);
  }
}

void Frame::judge_alone() {
  for (Index i = 0; i < columns_.size(); ++i) {
    const ColumnModel& model = model_->columns()[i];
    if (model.role == Role::number) judge_alone(i);
    if (model.role == Role::category && model.is_input)
      FeatureCoder::code(levels_[i], features_[i]);
    if (rows_ > 1) poll();
  }
}

void Frame::judge_alone(Index index) {
  const ColumnModel& model = model_->columns()[index];
  const Doubles values = columns_[index].values;
  Vector<float>& alone = columns_[index].alone;
  alone.assign(rows_, 0.0F);
  reliable_.assign(values.begin(), values.end());
  for (std::size_t row = 0; row < rows_ && !model.wraps; ++row) {
    const double x = values[row];
    unsigned is_ordinary = std::isnan(x) ? 1 : 0;
    for (const Span& span : model.ordinary)
      is_ordinary |= unsigned{x >= span.low} & unsigned{x <= span.high};
    if (is_ordinary != 0) continue;
    alone[row] = static_cast<float>(model.law.judge(x).score);
    if (alone[row] >= kUnreliable) reliable_[row] = kAbsent;
  }
  if (model.is_input) model.coder.code(reliable_, features_[index], scratch_);
  if (!model.is_grouping) return;
  const Levels& levels = model_->levels()[index];
  levels_[index].resize(rows_);
  for (std::size_t row = 0; row < rows_; ++row) {
    levels_[index][row] = std::isnan(reliable_[row]) ? kNullLevel
                          : levels.size() > 0        ? levels.of(reliable_[row])
                                                     : features_[index].bins[row] * 2 / 3;
  }
}

// A heap is never surprising, and says nothing of how far the others stray.
void Frame::predict() {
  for (Index i = 0; i < columns_.size(); ++i) {
    const ColumnModel& model = model_->columns()[i];
    if (!model.predictor) continue;
    Column& column = columns_[i];
    model.predictor->predict(inputs(), column.values, column.predictions, scratch_);
    if (const std::optional<double> heap = model.law.heap()) {
      for (std::size_t row = 0; row < rows_; ++row) {
        if (column.values[row] == *heap) column.predictions.deviations[row] = 0;
      }
    }
    if (rows_ > 1) poll();
  }
}

}  // namespace pdr
