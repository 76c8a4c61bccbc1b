// How a TableModel is learnt: read each column, find its law, and then predict it from the others.
#include <numeric>

#include "core/audit/assessment.hpp"
#include "core/audit/frame.hpp"
#include "core/base/decimal.hpp"
#include "core/base/saturated.hpp"
#include "core/tally/accumulator.hpp"

namespace pdr {
namespace {

using Role = ColumnModel::Role;

// A wider table offers each column only the others that go with it most.
constexpr std::size_t kMostCandidates = 32;
constexpr std::size_t kMostCategoryCandidates = 8;

bool is_named_like_an_id(std::string_view name) {
  return name == "id" || name == "ID" || name == "Id" || name.ends_with("_id") ||
         name.ends_with("_ID") || name.ends_with(" ID") ||
         (name.size() > 2 && name.ends_with("Id") && name[name.size() - 3] >= 'a');
}

// Whole numbers that name things: the column says so, or they count the rows off.
bool are_ids(std::string_view name, const Sample& values, double table_rows) {
  if (decimal_places(values.values) > 0) return false;
  return is_named_like_an_id(name) ||
         (values.rows >= 50 && values.rows == static_cast<double>(values.size()) &&
          values.values.back() - values.values.front() < 1.5 * table_rows);
}

}  // namespace

class TableModel::Learner {
 public:
  Learner(TableModel& model, const Batch& sample) : model_(model), sample_(sample), frame_(model) {}

  void learn() {
    for (Index i = 0; i < size(); ++i) choose_role(i);
    frame_.read(sample_);
    for (Index i = 0; i < size(); ++i) learn_alone(i);
    const auto audited = std::ranges::count_if(
        model_.columns_, [](const ColumnModel& column) { return column.role != Role::skipped; });
    model_.likely_score_ = likely_score_among(model_.table_rows_ * static_cast<double>(audited));

    frame_.judge_alone();
    for (const ColumnModel& column : model_.columns_) coders_.push_back(column.coder);
    for (Index i = 0; i < size(); ++i) {
      ColumnModel& column = model_.columns_[i];
      if (column.role == Role::number && !column.wraps) learn_given_others(i);
      if (column.role != Role::category) continue;
      column.category.emplace(model_.context_of(i), frame_.inputs().levels, model_.table_rows_);
    }
    model_.mark_inputs();
    for (Index i = 0; i < size(); ++i) {
      if (!model_.columns_[i].is_grouping) model_.levels_[i] = {};
    }
  }

 private:
  [[nodiscard]] Index size() const { return static_cast<Index>(model_.specs_.size()); }

  void skip(Index i, std::string_view why) {
    model_.columns_[i] = {};
    model_.columns_[i].why_skipped = why;
  }

  void choose_role(Index i) {
    const ColumnSpec& spec = model_.specs_[i];
    ColumnModel& column = model_.columns_[i];
    if (spec.type == ColumnType::skipped) return skip(i, spec.why_skipped);
    const Cells& cells = sample_.columns[i];
    if (std::ranges::count(cells.is_null, 0) == 0) return skip(i, "it has no values");
    model_.apply_settings(i);
    column.type = spec.type;
    if (!comes_as_numbers(spec.type)) {
      const TextReading& reading = column.reading.emplace(spec, cells);
      column.type = reading.type();
      if (column.type == ColumnType::skipped) return skip(i, reading.description());
    }
    column.role = comes_as_numbers(column.type) ? Role::number : Role::category;
    if (column.role == Role::category) model_.levels_[i] = Levels(cells);
    column.is_input = column.is_grouping = true;
  }

  void learn_alone(Index i) {
    ColumnModel& column = model_.columns_[i];
    if (column.role == Role::skipped) return;
    poll();
    // Many columns are never NULL by design, so one NULL is more telling than its share says.
    const auto nulls = std::ranges::count_if(frame_.column(i).flaws, [](Frame::Flaw flaw) {
      return flaw == Frame::Flaw::null || flaw == Frame::Flaw::blank;
    });
    column.null_score = -1.4 * decades_in(std::max(1.0, static_cast<double>(nulls)) /
                                          static_cast<double>(sample_.rows));
    if (column.role == Role::category) return;

    Tally tally = tally_of_rows(frame_.column(i).values);
    const ColumnSpec& spec = model_.specs_[i];
    // With no valid value there is no law, but the invalid ones must still be listed.
    if (tally.values.empty()) {
      tally =
          tally_of({std::clamp(0.0, saturated(column.valid.low), saturated(column.valid.high))});
    } else if (column.type == ColumnType::number && !spec.was_named &&
               are_ids(spec.name, tally.sample(), model_.table_rows_)) {
      return skip(i, "ids");
    }
    const bool is_moment = column.type == ColumnType::date || column.type == ColumnType::timestamp;
    column.law =
        ColumnLaw(tally.sample(),
                  {.grows = is_moment, .is_log = parse_options(spec.options).scale == Scale::log});
    column.ordinary = column.law.spans_within(ColumnLaw::kOrdinary);
    column.is_explained.assign(column.law.doubts().size(), 0);

    Tally reliable;
    for (std::size_t k = 0; k < tally.values.size(); poll_at(++k)) {
      const double x = tally.values[k];
      const bool is_ordinary =
          std::ranges::any_of(column.ordinary, [=](Span s) { return s.holds(x); });
      if (!is_ordinary && column.law.judge(x).score >= Frame::kUnreliable) continue;
      reliable.values.push_back(x);
      reliable.counts.push_back(tally.counts[k]);
      reliable.rows += tally.counts[k];
    }
    if (reliable.values.empty()) reliable = std::move(tally);
    column.decimals = usual_decimals(frame_.column(i).values);
    column.coder = FeatureCoder(reliable.sample(), column.law.sign(), column.law.step());
    constexpr std::size_t kMostLevels = 4096;
    if (reliable.values.size() <= kMostLevels &&
        8 * static_cast<double>(reliable.values.size()) <= reliable.rows) {
      model_.levels_[i] = Levels(Doubles(frame_.column(i).values));
    }
  }

  // The decimal places of all but a few values, which may be slips.
  static std::uint16_t usual_decimals(Doubles values) {
    Vector<int> places;
    for (std::size_t i = 0; i < values.size() && places.size() < 200; ++i) {
      if (!std::isnan(values[i]) && values[i] != 0)
        places.push_back(decimal_places(values.subspan(i, 1)));
    }
    std::ranges::sort(places);
    return places.empty() ? 0 : places[places.size() * 9 / 10];
  }

  // How closely two columns' bins go together, over the first rows.
  [[nodiscard]] double closeness(Index a, Index b) const {
    const std::size_t rows = std::min<std::size_t>(sample_.rows, 1024);
    const std::uint8_t* x = frame_.inputs().features[a].bins.data();
    const std::uint8_t* y = frame_.inputs().features[b].bins.data();
    std::array<std::uint32_t, 5> sums{};
    for (std::size_t i = 0; i < rows; ++i) {
      sums = {sums[0] + x[i], sums[1] + y[i], sums[2] + x[i] * x[i], sums[3] + y[i] * y[i],
              sums[4] + x[i] * y[i]};
    }
    const auto centred = [&](double product, double first, double second) {
      return product - first * second / static_cast<double>(rows);
    };
    const double both = centred(sums[4], sums[0], sums[1]);
    return both * both /
           (1 + centred(sums[2], sums[0], sums[0]) * centred(sums[3], sums[1], sums[1]));
  }

  [[nodiscard]] Vector<Index> candidates_for(Index target) const {
    Vector<Index> candidates;
    for (Index i = 0; i < size(); ++i) {
      if (i != target && model_.reads(i)) candidates.push_back(i);
    }
    if (candidates.size() <= kMostCandidates) return candidates;
    Vector<double> merits(size(), 0.0);
    for (const Index i : candidates) merits[i] = closeness(target, i);
    const auto sort = [&] {
      std::ranges::stable_sort(candidates, std::greater(), [&](Index i) { return merits[i]; });
    };
    sort();
    // Categories have no order, so closeness understates them.
    std::size_t categories = 0;
    for (const Index i : candidates) {
      if (model_.columns_[i].role == Role::category && ++categories <= kMostCategoryCandidates)
        merits[i] += 1;
    }
    sort();
    candidates.resize(kMostCandidates);
    return candidates;
  }

  void learn_given_others(Index i) {
    ColumnModel& column = model_.columns_[i];
    const Frame::Column& cells = frame_.column(i);
    // Far values stay in, since a few columns may explain them, but not those that cannot be right.
    Vector<double> values = cells.values;
    for (std::size_t row = 0; row < values.size(); ++row) {
      const bool is_wrong = cells.alone[row] >= Frame::kUnreliable &&
                            column.law.judge(values[row]).standing >= ColumnLaw::Standing::foreign;
      if (is_wrong || values[row] == column.law.heap())
        values[row] = std::numeric_limits<double>::quiet_NaN();
    }
    const Vector<Index> candidates = candidates_for(i);
    const auto learn = [&] {
      column.predictor = Predictor::learn(
          {frame_.inputs(), coders_, model_.levels_, candidates, i, values, column.law.step()});
    };
    // Errors in bulk must not pass for a wide scatter, so the doubtful values wait.
    for (std::size_t k = 0; k < column.is_explained.size(); ++k) {
      const Span doubtful = column.law.doubts()[k].values;
      column.is_explained[k] =
          !column.law.doubts()[k].is_notable || is_explained(candidates, cells.values, doubtful)
              ? 1
              : 0;
      for (double& x : values) {
        if (doubtful.holds(x) && (column.is_explained[k] == 0 || x == 0))
          x = std::numeric_limits<double>::quiet_NaN();
      }
    }
    learn();
  }

  // Whether the other columns tell most of the rows with these values from the rest.
  [[nodiscard]] bool is_explained(std::span<const Index> candidates, Doubles values,
                                  Span doubtful) const {
    Vector<Index> rows;
    Vector<float> is_doubtful;
    for (Index row = 0; row < values.size(); ++row) {
      if (std::isnan(values[row])) continue;
      rows.push_back(row);
      is_doubtful.push_back(doubtful.holds(values[row]) ? 1 : 0);
    }
    const Vector<float> weights(rows.size(), 1.0F);
    const Training training{frame_.inputs(), candidates, rows, is_doubtful, weights, 0.01F};
    Vector<float> guesses(values.size(), 0.0F);
    Vector<float> doubts(values.size(), 0.0F);
    const auto most_are_found = [&] {
      float missed = 0;
      float all = 0;
      for (std::size_t k = 0; k < rows.size(); ++k) {
        all += is_doubtful[k];
        missed += (guesses[rows[k]] > 0.5F) != (is_doubtful[k] > 0) ? 1 : 0;
      }
      return missed < all / 4;
    };
    Trees(training, {6, 1, 5}).predict(frame_.inputs(), guesses);
    if (most_are_found()) return true;
    const std::optional<GroupEffect> group = GroupEffect::best(training, model_.levels_);
    std::ranges::fill(guesses, 0.0F);
    if (group) group->predict(frame_.inputs(), {guesses, doubts});
    return most_are_found();
  }

  TableModel& model_;
  const Batch& sample_;
  Frame frame_;
  Vector<FeatureCoder> coders_;
};

TableModel::TableModel(Vector<ColumnSpec> specs, const Batch& sample, double table_rows,
                       Vector<HostString> host_notes)
    : specs_(std::move(specs)),
      host_notes_(std::move(host_notes)),
      table_rows_(table_rows),
      columns_(specs_.size()),
      levels_(specs_.size()) {
  Learner(*this, sample).learn();
}

}  // namespace pdr
