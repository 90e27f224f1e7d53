#include "core/pack/vector_format.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/samples.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/pack/vector_format.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

// Plain loops, which the compiler vectorises for each target.

void unfold_octahedron(size_t count, double* HWY_RESTRICT xs, double* HWY_RESTRICT ys, double* HWY_RESTRICT zs) {
  for (size_t i = 0; i < count; ++i) {
    const double p = xs[i];
    const double q = ys[i];
    const double z = 1 - std::abs(p) - std::abs(q);
    const double x = z < 0 ? std::copysign(1 - std::abs(q), p) : p;
    const double y = z < 0 ? std::copysign(1 - std::abs(p), q) : q;
    const double length = std::sqrt(x * x + y * y + z * z);
    xs[i] = x / length;
    ys[i] = y / length;
    zs[i] = z / length;
  }
}

/// From the two values in `xs` and `ys` to vectors.
void from_two_values(Encoding encoding, size_t count, double* HWY_RESTRICT xs, double* HWY_RESTRICT ys,
                     double* HWY_RESTRICT zs) {
  if (encoding == Encoding::xy) {
    for (size_t i = 0; i < count; ++i) zs[i] = std::sqrt(std::max(0.0, 1 - xs[i] * xs[i] - ys[i] * ys[i]));
    return;
  }
  if (encoding == Encoding::hemi_octahedral) {
    for (size_t i = 0; i < count; ++i) {
      const double p = xs[i];
      xs[i] = (p + ys[i]) / 2;
      ys[i] = (p - ys[i]) / 2;
    }
  }
  unfold_octahedron(count, xs, ys, zs);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(from_two_values);

namespace {

Swizzle then(const Swizzle& first, const Swizzle& second) {
  Swizzle both;
  for (size_t i = 0; i < both.size(); ++i) {
    const SignedAxis picked = first[second[i].axis];
    both[i] = {picked.axis, picked.negated != second[i].negated};
  }
  return both;
}

}  // namespace

Convention VectorFormat::plain_convention() const {
  if (convention != Convention::unity) return convention;
  return up == UpAxis::z ? Convention::opengl : Convention::directx;
}

Swizzle VectorFormat::axes() const {
  constexpr Swizzle kYUp{{{.axis = 0}, {.axis = 2}, {.axis = 1, .negated = true}}};
  constexpr Swizzle kXUp{{{.axis = 2}, {.axis = 1}, {.axis = 0, .negated = true}}};
  constexpr std::array kUp{kNoSwizzle, kYUp, kXUp};
  Swizzle handed = kNoSwizzle;
  handed[1].negated = plain_convention() == Convention::directx;
  return then(then(handed, kUp[static_cast<size_t>(up)]), swizzle);
}

void VectorFormat::decode(std::array<std::vector<double>, 3>& rows) const {
  if (range == Range::unsigned_unit) {
    for (std::vector<double>& row : rows) map_values({.scale = 2, .offset = -1}, row);
  }
  if (encoding != Encoding::xyz)
    HWY_DYNAMIC_DISPATCH(from_two_values)(encoding, rows[0].size(), rows[0].data(), rows[1].data(), rows[2].data());
  const Swizzle order = axes();
  auto stored = std::exchange(rows, {});
  for (size_t k = 0; k < order.size(); ++k) {
    if (order[k].negated) std::ranges::transform(stored[k], stored[k].begin(), std::negate());
    rows[order[k].axis] = std::move(stored[k]);
  }
}

}  // namespace normbake
#endif
