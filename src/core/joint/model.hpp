#pragma once

#include <memory>
#include <string_view>

#include "core/conditional/conditional.hpp"
#include "core/joint/codec.hpp"
#include "core/joint/fit.hpp"

namespace pdr {

// A stored model of two columns, opened.
struct Model2d {
  static constexpr char kKind = kModel2dKind;

  explicit Model2d(std::string_view bytes) : Model2d(decode_points(bytes)) {}
  explicit Model2d(StoredPoints stored)
      : options(stored.options), rows(stored.points.rows), invalid(stored.points.invalid) {
    if (stored.points.empty()) return;
    fit = std::make_unique<JointFit>(std::move(stored.points), options);
    conditional = std::make_unique<Conditional>(*fit);
  }

  Options options;
  double rows;
  double invalid;

  // Both are null if no row was valid.
  std::unique_ptr<JointFit> fit;
  std::unique_ptr<Conditional> conditional;
};

}  // namespace pdr
