#include "core/pack/vector_format.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/samples.h"

namespace normbake {
namespace {

Swizzle then(const Swizzle& first, const Swizzle& second) {
  Swizzle both;
  for (size_t i = 0; i < both.size(); ++i) {
    const SignedAxis picked = first[second[i].axis];
    both[i] = {picked.axis, picked.negated != second[i].negated};
  }
  return both;
}

std::array<double, 3> from_octahedron(double p, double q) {
  const double z = 1 - std::abs(p) - std::abs(q);
  const double x = z < 0 ? std::copysign(1 - std::abs(q), p) : p;
  const double y = z < 0 ? std::copysign(1 - std::abs(p), q) : q;
  const double length = std::sqrt(x * x + y * y + z * z);
  return {x / length, y / length, z / length};
}

/// The unit vector of a two-value encoding.
std::array<double, 3> from_two_values(Encoding encoding, double p, double q) {
  if (encoding == Encoding::octahedral) return from_octahedron(p, q);
  if (encoding == Encoding::hemi_octahedral) return from_octahedron((p + q) / 2, (p - q) / 2);
  return {p, q, std::sqrt(std::max(0.0, 1 - p * p - q * q))};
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
  if (encoding != Encoding::xyz) {
    for (size_t i = 0; i < rows[0].size(); ++i) {
      const std::array<double, 3> vector = from_two_values(encoding, rows[0][i], rows[1][i]);
      for (size_t k = 0; k < rows.size(); ++k) rows[k][i] = vector[k];
    }
  }
  const Swizzle order = axes();
  auto stored = std::exchange(rows, {});
  for (size_t k = 0; k < order.size(); ++k) {
    if (order[k].negated) std::ranges::transform(stored[k], stored[k].begin(), std::negate());
    rows[order[k].axis] = std::move(stored[k]);
  }
}

}  // namespace normbake
