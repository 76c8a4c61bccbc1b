// The plain loops here have no branches, so the compiler turns them into each target's vectors.
#include "core/audit/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/audit/kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
// Included once for each target:
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pdr::audit_kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Calls step(tag, i) for whole vectors of floats from each i, and then for single ones.
template <class Step>
HWY_INLINE void for_each_vector(std::size_t size, Step step) {
  const hn::ScalableTag<float> tag;
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= size; i += hn::Lanes(tag)) step(tag, i);
  for (; i < size; ++i) step(hn::CappedTag<float, 1>(), i);
}

template <class Tag, class Vec>
HWY_INLINE Vec held(Tag tag, Vec x, float limit) {
  const Vec number = hn::IfThenElseZero(hn::Eq(x, x), x);
  return hn::Min(hn::Max(number, hn::Set(tag, -limit)), hn::Set(tag, limit));
}

void narrow(Doubles numbers, double limit, float* HWY_RESTRICT results) {
  for (std::size_t i = 0; i < numbers.size(); ++i) results[i] = static_cast<float>(numbers[i]);
  for_each_vector(numbers.size(), [&](auto tag, std::size_t i) HWY_ATTR {
    hn::StoreU(held(tag, hn::LoadU(tag, results + i), static_cast<float>(limit)), tag, results + i);
  });
}

void find_bins(Floats numbers, Doubles absent_if_nan, Floats edges,
               std::uint8_t* HWY_RESTRICT bins) {
  constexpr std::size_t kBlock = 64;
  std::size_t first = 0;
  for (; first + kBlock <= numbers.size(); first += kBlock) {
    std::array<std::int32_t, kBlock> counts{};
    for (const float edge : edges) {
      for (std::size_t i = 0; i < kBlock; ++i) counts[i] += edge < numbers[first + i] ? 1 : 0;
    }
    for (std::size_t i = 0; i < kBlock; ++i)
      bins[first + i] = static_cast<std::uint8_t>(counts[i] + 1);
  }
  for (; first < numbers.size(); ++first) {
    std::int32_t count = 1;
    for (const float edge : edges) count += edge < numbers[first] ? 1 : 0;
    bins[first] = static_cast<std::uint8_t>(count);
  }
  for (std::size_t i = 0; i < numbers.size(); ++i)
    bins[i] &= std::isnan(absent_if_nan[i]) ? 0 : UINT8_MAX;
}

// In a fixed number of parts, so that the width of a vector does not change the sum.
double dot(Floats a, Floats b) {
  constexpr std::size_t kParts = 32;
  std::array<float, kParts> parts{};
  std::size_t i = 0;
  for (; i + kParts <= a.size(); i += kParts) {
    for (std::size_t k = 0; k < kParts; ++k) parts[k] += a[i + k] * b[i + k];
  }
  float rest = 0;
  for (; i < a.size(); ++i) rest += a[i] * b[i];
  for (std::size_t k = 0; k < kParts / 2; ++k) parts[k] += parts[k + kParts / 2];
  for (std::size_t k = 0; k < kParts / 4; ++k) parts[k] += parts[k + kParts / 4];
  return std::accumulate(parts.begin(), parts.begin() + kParts / 4, double{rest});
}

void add_term(Floats x, float knot, float low, float high, float factor, float* sums) {
  for_each_vector(x.size(), [&](auto tag, std::size_t i) HWY_ATTR {
    const auto offset = hn::Sub(hn::LoadU(tag, &x[i]), hn::Set(tag, knot));
    const auto term = hn::Min(hn::Max(offset, hn::Set(tag, low)), hn::Set(tag, high));
    hn::StoreU(hn::Add(hn::LoadU(tag, sums + i), hn::Mul(hn::Set(tag, factor), term)), tag,
               sums + i);
  });
}

void add_squares(Floats strains, float size, float* HWY_RESTRICT variances) {
  for (std::size_t i = 0; i < strains.size(); ++i)
    variances[i] += size * strains[i] * (size * strains[i]);
}

void standardise(Floats values, Floats means, Floats roundings, float base, float least,
                 float* variances, float* factors) {
  constexpr float kLimit = 1e12F;
  for_each_vector(values.size(), [&](auto tag, std::size_t i) HWY_ATTR {
    const auto rounding = hn::LoadU(tag, &roundings[i]);
    const auto scatter = hn::Mul(hn::Add(hn::Set(tag, base), hn::LoadU(tag, variances + i)),
                                 hn::LoadU(tag, factors + i));
    const auto floor = hn::Add(hn::Set(tag, least), hn::Mul(rounding, rounding));
    const auto scale = held(tag, hn::Sqrt(hn::Add(scatter, floor)), kLimit);
    const auto miss = hn::Sub(hn::LoadU(tag, &values[i]), hn::LoadU(tag, &means[i]));
    hn::StoreU(scale, tag, variances + i);
    hn::StoreU(held(tag, hn::Div(miss, scale), kLimit), tag, factors + i);
  });
}

}  // namespace pdr::audit_kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pdr::audit_kernels {

HWY_EXPORT(narrow);
HWY_EXPORT(find_bins);
HWY_EXPORT(dot);
HWY_EXPORT(add_term);
HWY_EXPORT(add_squares);
HWY_EXPORT(standardise);

void narrow(Doubles numbers, double limit, float* results) {
  HWY_DYNAMIC_DISPATCH(narrow)(numbers, limit, results);
}

void find_bins(Floats numbers, Doubles absent_if_nan, Floats edges, std::uint8_t* bins) {
  HWY_DYNAMIC_DISPATCH(find_bins)(numbers, absent_if_nan, edges, bins);
}

double dot(Floats a, Floats b) { return HWY_DYNAMIC_DISPATCH(dot)(a, b); }

void add_term(Floats x, float knot, float low, float high, float factor, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_term)(x, knot, low, high, factor, sums);
}

void add_squares(Floats strains, float size, float* variances) {
  HWY_DYNAMIC_DISPATCH(add_squares)(strains, size, variances);
}

void standardise(Floats values, Floats means, Floats roundings, float base, float least,
                 float* variances, float* factors) {
  HWY_DYNAMIC_DISPATCH(standardise)(values, means, roundings, base, least, variances, factors);
}

}  // namespace pdr::audit_kernels
#endif
