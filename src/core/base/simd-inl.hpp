// Vectors of doubles whose arithmetic gives the same bits on every SIMD target. Highway includes
// this file once for each target. A loop keeps that promise by three rules:
// - Round each product before adding it (mul_add). Processors without a fused multiply-add would
//   take ten times as long to imitate one.
// - Add up across lanes only with Sums, whose order does not depend on the width of a vector.
// - Give lanes past the end of a sum a weight of zero, even where more terms would do no harm.
#if defined(PDR_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PDR_SIMD_INL
#undef PDR_SIMD_INL
#else
#define PDR_SIMD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <span>

#include "core/base/memory.hpp"

HWY_BEFORE_NAMESPACE();
namespace pdr::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kMostLanes = 8;
using Tag = hn::CappedTag<double, kMostLanes>;
using Vec = hn::Vec<Tag>;

HWY_INLINE std::size_t lanes() { return hn::Lanes(Tag()); }
HWY_INLINE Vec splat(double x) { return hn::Set(Tag(), x); }
HWY_INLINE Vec load(const double* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Vec v, double* to) { hn::StoreU(v, Tag(), to); }
HWY_INLINE Vec mul_add(Vec a, Vec b, Vec c) { return hn::Add(hn::Mul(a, b), c); }
HWY_INLINE Vec mul_sub(Vec a, Vec b, Vec c) { return hn::Sub(hn::Mul(a, b), c); }
HWY_INLINE Vec line(double a, double b, Vec x) { return mul_add(splat(b), x, splat(a)); }

// kCount running sums. Each has kMostLanes parts on every target, and its i-th term goes to part
// i mod kMostLanes. So narrow vectors take turns at the additions that a wide one makes at once.
template <std::size_t kCount>
class Sums {
 public:
  HWY_INLINE Sums() {
#pragma GCC unroll 8  // or GCC calls memset, which is slow to start
    for (std::size_t i = 0; i < parts_.size(); i += lanes()) store(splat(0), &parts_[i]);
  }

  // The parts of sum k that take the vector of terms from the i-th on.
  HWY_INLINE double* parts(std::size_t k, std::size_t i) {
    return &parts_[k * kMostLanes + (lanes() == kMostLanes ? 0 : i % kMostLanes)];
  }

  HWY_INLINE void add(std::size_t k, std::size_t i, Vec terms) {
    store(hn::Add(load(parts(k, i)), terms), parts(k, i));
  }

  [[nodiscard]] HWY_INLINE double total(std::size_t k) const {
    const double* p = &parts_[k * kMostLanes];
    return ((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7]));
  }

  [[nodiscard]] HWY_INLINE std::array<double, kCount> totals() const {
    std::array<double, kCount> all;
    for (std::size_t k = 0; k < kCount; ++k) all[k] = total(k);
    return all;
  }

 private:
  alignas(64) std::array<double, kCount * kMostLanes> parts_;
};

// One such sum.
class Sum {
 public:
  HWY_INLINE Sum() {}  // NOLINT: a defaulted constructor would not be compiled for the target
  HWY_INLINE void add(std::size_t i, Vec terms) { sums_.add(0, i, terms); }
  [[nodiscard]] HWY_INLINE double total() const { return sums_.total(0); }

 private:
  Sums<1> sums_;
};

// The vector that starts at from[i], with `filler` in the lanes past the end.
HWY_INLINE Vec load_or(Doubles from, std::size_t i, double filler) {
  if (HWY_LIKELY(i + lanes() <= from.size())) return load(from.data() + i);
  Vec v = splat(filler);
  for (std::size_t end = from.size(); end > i; --end) {
    v = hn::IfThenElse(hn::FirstN(Tag(), end - i), splat(from[end - 1]), v);
  }
  return v;
}

// Stores from to[i] on as many lanes as fit.
HWY_INLINE void store_within(Vec v, std::span<double> to, std::size_t i) {
  if (HWY_LIKELY(i + lanes() <= to.size())) return store(v, to.data() + i);
  std::array<double, kMostLanes> all;
  store(v, all.data());
  for (std::size_t j = i; j < to.size(); ++j) to[j] = all[j - i];
}

// Calls finish(i, start(i)) for each vector of the indices from `first` up to `end`, in two passes
// over each block. A processor overlaps the turns of two short loops far better than those of one
// long loop, so `start` should do what comes before an exponential, and `finish` the rest.
template <class Start, class Finish>
HWY_INLINE void in_two_passes(std::size_t first, std::size_t end, Start start, Finish finish) {
  constexpr std::size_t kBlock = 128;
  HWY_ALIGN std::array<double, kBlock> started;
  for (; first < end; first += kBlock) {
    const std::size_t size = std::min(kBlock, end - first);
    for (std::size_t i = 0; i < size; i += lanes()) store(start(first + i), &started[i]);
    for (std::size_t i = 0; i < size; i += lanes()) finish(first + i, load(&started[i]));
  }
}

// exp(x) for x from -infinity to a little over 0. It stops falling at exp(-600), short of the
// subnormal numbers, which are slow. With no other range to serve, it takes half the steps of
// Highway's Exp. Its relative error is under (3 - x) 2^-52.
HWY_INLINE Vec exp_down(Vec x) {
  // Chebyshev interpolation of 2^r on [-1/2, 1/2].
  constexpr std::array c = {1.0,
                            0.6931471805599462,
                            0.24022650695910075,
                            0.05550410866465167,
                            0.009618129107618665,
                            0.0013333558200794592,
                            0.00015403530424776529,
                            1.5252672924850737e-05,
                            1.3215451633221434e-06,
                            1.0205905413765595e-07,
                            7.070977866508139e-09};
  const Vec y = hn::Mul(hn::Max(x, splat(-600)), splat(std::numbers::log2e));
  const Vec shifted = hn::Add(y, splat(0x1.8p52));  // its low bits now hold y's nearest integer
  const Vec r = hn::Sub(y, hn::Sub(shifted, splat(0x1.8p52)));
  const Vec r2 = hn::Mul(r, r);
  const Vec r4 = hn::Mul(r2, r2);
  const Vec low = mul_add(r2, line(c[2], c[3], r), hn::Mul(splat(c[1]), r));
  const Vec middle = mul_add(r2, line(c[6], c[7], r), line(c[4], c[5], r));
  const Vec high = mul_add(r2, splat(c[10]), line(c[8], c[9], r));
  // The constant comes last, so that only one rounding is as large as the result's.
  const Vec power = hn::Add(splat(c[0]), mul_add(r4, mul_add(r4, high, middle), low));
  const hn::RebindToUnsigned<Tag> bits;
  return hn::BitCast(
      Tag(), hn::Add(hn::BitCast(bits, power), hn::ShiftLeft<52>(hn::BitCast(bits, shifted))));
}

}  // namespace pdr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
