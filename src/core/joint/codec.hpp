// Points and their options as bytes: a pdr_model2d, and an aggregate's state on its way from a
// parallel worker. docs/two-columns.md describes the format.
#pragma once

#include <string_view>

#include "core/base/bytes.hpp"
#include "core/density/options.hpp"
#include "core/joint/points.hpp"

namespace pdr {

constexpr char kModel2dKind = '2';

struct StoredPoints {
  Options options;
  Points points;
};

Vector<char> encode_points(const Points& points, const Options& options);

// Throws unless the bytes are a whole, consistent model.
StoredPoints decode_points(std::string_view bytes);

}  // namespace pdr
