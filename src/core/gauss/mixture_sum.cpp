#include "core/gauss/mixture_sum.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/gauss/adaptive_kernels.hpp"
#include "core/tally/search.hpp"

namespace pdr {
namespace {

constexpr std::size_t kMostWithoutPanels = 128;
constexpr std::size_t kFewestToSplit = 32;  // targets

}  // namespace

MixtureSum::MixtureSum(Kernels kernels, Doubles targets, double reach)
    : kernels_(std::move(kernels)),
      targets_(targets),
      reach_(reach),
      below_{0, static_cast<Index>(kernels_.x.size()), HUGE_VAL},
      above_(below_) {
  if (kernels_.x.size() <= kMostWithoutPanels) return;
  Vector<Index> all(kernels_.x.size());
  for (Index i = 0; i < all.size(); poll_at(++i)) all[i] = i;
  split(0, targets.size() - 1, nullptr, all);
  while (below_.end > 0 && !reaches(below_.end - 1, -HUGE_VAL, targets.front())) {
    poll_at(--below_.end);
  }
  while (above_.first < above_.end && !reaches(above_.first, targets.back(), HUGE_VAL)) {
    poll_at(++above_.first);
  }
}

bool MixtureSum::reaches(Index kernel, double low, double high) const {
  const double x = kernels_.x[kernel];
  return std::max(low - x, x - high) <= reach_ * kernels_.h[kernel];
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the targets
void MixtureSum::split(std::size_t first, std::size_t last, const Polynomial* outer,
                       std::span<const Index> candidates) {
  poll();
  const double low = targets_[first];
  const double high = targets_[last];
  Polynomial polynomial{Stencil(low, high), {}};
  const Stencil::Values& points = polynomial.stencil.points();
  const double width = polynomial.stencil.width();
  if (outer != nullptr) outer->stencil.interpolate(outer->values, points, polynomial.values);

  Vector<Index> narrow;
  {
    Kernels wide;
    for (std::size_t k = 0; k < candidates.size(); poll_at(++k)) {
      const Index i = candidates[k];
      if (!reaches(i, low, high)) continue;
      if (kernels_.h[i] < width) {
        narrow.push_back(i);
      } else {
        wide.add(kernels_.x[i], kernels_.w[i], kernels_.h[i]);
      }
    }
    for (std::size_t k = 0; k < points.size() && !wide.x.empty(); ++k) {
      polynomial.values[k] += gauss::sum_varying(wide.x, wide.w, wide.h, points[k], HUGE_VAL);
    }
  }

  if (!narrow.empty() && last - first >= kFewestToSplit) {
    const std::size_t middle = first + (last - first) / 2;
    split(first, middle, &polynomial, narrow);
    split(middle, last, &polynomial, narrow);
    return;
  }
  // A widened stencil can be wider than the one around it, whose kernels are counted already.
  const double widest = outer != nullptr ? std::min(width, outer->stencil.width()) : width;
  panels_.push_back(
      {polynomial, narrow.empty() ? Direct{} : Direct{narrow.front(), narrow.back() + 1, widest}});
  ends_.push_back(high);
}

double MixtureSum::sum(const Direct& direct, double t) const {
  const auto part = [&](Doubles all) {
    return all.subspan(direct.first, direct.end - direct.first);
  };
  return gauss::sum_varying(part(kernels_.x), part(kernels_.w), part(kernels_.h), t, direct.widest);
}

void MixtureSum::evaluate(const Panel& panel, Doubles t, std::span<double> sums) const {
  panel.wide.stencil.interpolate(panel.wide.values, t, sums);
  if (panel.narrow.first == panel.narrow.end) return;
  for (std::size_t i = 0; i < t.size(); ++i) sums[i] += sum(panel.narrow, t[i]);
}

double MixtureSum::at(double t) const {
  if (panels_.empty() || t < targets_.front()) return sum(below_, t);
  if (t > targets_.back()) return sum(above_, t);
  double result = 0;
  evaluate(panels_[count_below(ends_, t)], {&t, 1}, {&result, 1});
  return result;
}

Vector<double> MixtureSum::at_targets() const {
  Vector<double> sums(targets_.size());
  std::size_t first = 0;
  for (std::size_t i = 0; i < panels_.size(); ++i) {
    poll();
    const Doubles rest = targets_.subspan(first);
    const std::size_t size = count_leading(rest, [&](double t) { return t <= ends_[i]; });
    evaluate(panels_[i], rest.first(size), std::span(sums).subspan(first, size));
    first += size;
  }
  for (; first < sums.size(); poll_at(++first)) sums[first] = at(targets_[first]);
  return sums;
}

}  // namespace pdr
