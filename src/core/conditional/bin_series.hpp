#pragma once

#include <array>
#include <cstddef>

#include "core/conditional/crossings.hpp"

namespace pdr {

// A row of bins, in which each bin's density and the weight before it are series in `given`. The
// weight under any density follows from the bins at which the density crosses it, and a tree of
// bounds finds those.
class BinSeries : public OnHost {
 public:
  // One value of `given`.
  struct Slice {
    chebyshev::Series basis;
    double rows;   // the sum of their weights
    double scale;  // 1 / (rows + 1)
    double offset;
  };

  // Slices are quickest when those of one part come together.
  static constexpr std::size_t kParts = 8;
  static std::size_t part_of(double offset);
  [[nodiscard]] Slice slice_at(double offset) const;

  [[nodiscard]] std::size_t size() const { return weights_before_.size() - 1; }

  // Densities count in kernels, as the joint sums do.
  [[nodiscard]] double density(const Slice& slice, std::size_t bin) const;
  [[nodiscard]] double weight_before(const Slice& slice, std::size_t bin) const {
    return chebyshev::dot(weights_before_[bin], slice.basis);
  }

  // The bins by their side of the densities from low to high. A last run, of no bins, marks the
  // end. They hold until the next call.
  std::span<const crossings::Run> runs(const Slice& slice, double low, double high);

  struct Split {
    std::array<double, 3> weights{};  // by side
    std::size_t bins_below = 0;

    [[nodiscard]] double on(crossings::Side side) const {
      return weights[static_cast<std::size_t>(side)];
    }
  };

  // The same, summed.
  Split split(const Slice& slice, double low, double high);

  // Bins that are less dense than a ceiling throughout one part.
  struct Floor {
    double ceiling;  // of density times Slice::scale
    chebyshev::Series weight;
  };

  // The least dense of the bins, which hold about this share of the weight.
  Floor floor_of(std::size_t part, double share);

  // The same bins, in an order that puts similar series together. However jagged the density is
  // along x, it then has few crossings.
  [[nodiscard]] BinSeries by_shape() const;

 protected:
  Vector<chebyshev::Series> weights_before_;  // each bin, and then the end
  Vector<crossings::Block> blocks_;           // the last is filled up with copies of the last bin

 private:
  std::span<const crossings::Fork> tree_of(std::size_t part);

  std::array<Vector<crossings::Fork>, kParts> trees_;  // each built when first needed
  Vector<crossings::Run> runs_;
};

}  // namespace pdr
