#pragma once

#include <memory>
#include <string_view>

#include "core/conditional/conditional.hpp"
#include "core/joint/codec.hpp"
#include "core/joint/fit.hpp"

namespace pdr {

// A stored model of two columns, opened. Each kind of fit is made when it is first asked for.
class Model2d {
 public:
  static constexpr char kKind = kModel2dKind;

  explicit Model2d(std::string_view bytes) : Model2d(decode_points(bytes)) {}
  explicit Model2d(StoredPoints stored)
      : options(stored.options), points(std::move(stored.points)) {}

  // Both need points.
  JointFit& joint() {
    if (!joint_) joint_ = std::make_unique<JointFit>(points, options);
    return *joint_;
  }
  Conditional& conditional() {
    if (!conditional_) {
      conditional_ = std::make_unique<Conditional>(points.xs, points.ys, points.counts, options);
    }
    return *conditional_;
  }

  const Options options;
  const Points points;

 private:
  std::unique_ptr<JointFit> joint_;
  std::unique_ptr<Conditional> conditional_;
};

}  // namespace pdr
