#include "core/pack/vector_format.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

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

}  // namespace

Convention VectorFormat::plain_convention() const {
  if (convention != Convention::unity) return convention;
  return up == UpAxis::z ? Convention::opengl : Convention::directx;
}

Swizzle VectorFormat::axes() const {
  constexpr std::array<Swizzle, 3> kUp{kNoSwizzle, Swizzle{{{0}, {2}, {1, true}}}, Swizzle{{{2}, {1}, {0, true}}}};
  const Swizzle handed{{{0}, {1, plain_convention() == Convention::directx}, {2}}};
  return then(then(handed, kUp[static_cast<size_t>(up)]), swizzle);
}

void VectorFormat::decode(std::array<std::vector<double>, 3>& rows) const {
  for (std::vector<double>& row : rows) {
    if (range == Range::signed_unit) break;
    for (double& channel : row) channel = 2 * channel - 1;
  }
  for (size_t i = 0; encoding != Encoding::xyz && i < rows[0].size(); ++i) {
    const double p = rows[0][i];
    const double q = rows[1][i];
    const auto vector = encoding == Encoding::xy ? std::array{p, q, std::sqrt(std::max(0.0, 1 - p * p - q * q))}
                        : encoding == Encoding::octahedral ? from_octahedron(p, q)
                                                           : from_octahedron((p + q) / 2, (p - q) / 2);
    for (size_t k = 0; k < rows.size(); ++k) rows[k][i] = vector[k];
  }
  const Swizzle order = axes();
  auto stored = std::exchange(rows, {});
  for (size_t k = 0; k < order.size(); ++k) {
    if (order[k].negated) std::ranges::transform(stored[k], stored[k].begin(), std::negate());
    rows[order[k].axis] = std::move(stored[k]);
  }
}

}  // namespace normbake
