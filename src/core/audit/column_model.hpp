#pragma once

#include "core/audit/category_model.hpp"
#include "core/audit/predictor.hpp"
#include "core/audit/reading.hpp"

namespace pdr {

// All that an audit has learnt of one column.
struct ColumnModel {
  enum class Role : std::uint8_t { skipped, number, category, kCount };

  Role role = Role::skipped;
  HostString why_skipped;
  ColumnType type = ColumnType::skipped;  // as it is read, which for text may differ from its spec
  std::optional<TextReading> reading;
  double null_score = 0;

  // For numbers.
  ColumnLaw law;
  std::uint16_t decimals = 0;
  FeatureCoder coder;
  std::optional<Predictor> predictor;
  Vector<std::uint8_t> is_explained;  // for each of the law's doubts, by another column

  // For categories.
  std::optional<CategoryModel> category;

  // These follow from the above and from the spec, and are not stored.
  Span valid{};
  bool wraps = false;        // an angle, which has no tails
  Vector<Span> ordinary;     // values that score too little to matter
  bool is_input = false;     // a predictor reads its features
  bool is_grouping = false;  // a model reads its levels

  template <class Archive>
  void members(Archive& archive) {
    archive(role, why_skipped, type, reading, null_score);
    if (role == Role::number) archive(law, decimals, coder, predictor, is_explained);
    if (role == Role::category) archive(category);
  }
};

}  // namespace pdr
