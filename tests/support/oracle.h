#pragma once

// The kernels' definitions, written the obvious way in double precision over whole images.

#include <array>
#include <vector>

#include "normbake/centroid.h"
#include "normbake/stencil.h"

namespace normbake::test {

using Vector = std::array<double, 3>;

[[nodiscard]] Vector unit(const Vector& v);
[[nodiscard]] double degrees_between(const Vector& a, const Vector& b);
[[nodiscard]] inline Vector vector_of(const Normal& normal) { return {normal.x, normal.y, normal.z}; }

/// NaN is nodata.
struct Field {
  Size size;
  std::vector<float> values;

  template <class Function>
  [[nodiscard]] static Field of(Size size, const Function& value_at) {
    Field field{size};
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) field.values.push_back(static_cast<float>(value_at(x, y)));
    }
    return field;
  }

  /// White noise in 0..1, with this share of holes.
  [[nodiscard]] static Field noise(Size size, unsigned seed, double holes = 0);

  [[nodiscard]] size_t index(int x, int y) const { return static_cast<size_t>(y) * size.width + x; }
  [[nodiscard]] PlaneView<const float> view() const { return {values.data(), size}; }
  /// Anywhere, by the edge rules.
  [[nodiscard]] double at(int x, int y, Edge edge_x, Edge edge_y, double outside = 0) const;
};

struct PlanarCase {
  double amplitude = 1;
  double pixel_width = 1;
  double pixel_height = 1;
  Stencil stencil;
  Edge edge_x = Edge::extrapolate;
  Edge edge_y = edge_x;
};

[[nodiscard]] std::vector<Vector> planar_oracle(const Field& heights, const PlanarCase& settings);

/// From the two mean positions. A zero vector where there is no normal. Values from 0.5 up are solid.
[[nodiscard]] Vector centroid_oracle(const Field& mask, int x, int y, const CentroidSettings& settings);

}  // namespace normbake::test
