#pragma once

// Occlusion and bent normals by dense ray casting, in double precision.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "normbake/planar.h"
#include "tests/support/oracle.h"

namespace normbake::test {

struct Sky {
  double occlusion = 0;
  Vector bent{};
};

/// The slope from pixel (x, y) to its horizon, for a step on the ground of `right` and `up` pixels, and of length 1.
inline double horizon_slope(const Field& values, const PlanarSettings& planar, int radius, int x, int y, double right,
                            double up) {
  const auto at = [&](double column, double row) {
    return values.at(static_cast<int>(column), static_cast<int>(row), planar.edge_x, planar.edge_y);
  };
  const double pixels = std::hypot(right, up);
  const double own = at(x, y);
  double steepest = -HUGE_VAL;
  for (double r = 1; r <= radius; r += r < 8 ? 0.125 : 0.5) {
    const double u = x + right / pixels * r;
    const double v = y - up / pixels * r;
    const double left = std::floor(u);
    const double top = std::floor(v);
    const auto in_row = [&](double row) { return std::lerp(at(left, row), at(left + 1, row), u - left); };
    const double value = std::lerp(in_row(top), in_row(top + 1), v - top);
    steepest = std::fmax(steepest, planar.amplitude * (value - own) * pixels / r);  // passes over voids
  }
  return steepest;
}

/// Sums the hemisphere about `normal` in small patches. `values` are blurred already.
inline Sky sky_oracle(const Field& values, const PlanarSettings& planar, int radius, int x, int y, const Vector& normal,
                      int azimuths = 90) {
  constexpr int kElevations = 64;
  constexpr double kPi = std::numbers::pi;
  const GroundScale ground = planar.ground.at(x, y);
  Sky sky;
  for (int k = 0; k < azimuths; ++k) {
    const double east = std::cos(2 * kPi * (k + 0.3) / azimuths);
    const double north = std::sin(2 * kPi * (k + 0.3) / azimuths);
    const double right = ground.east_from_right * east + ground.north_from_right * north;
    const double up = ground.east_from_up * east + ground.north_from_up * north;
    const double tangent = -(normal[0] * east + normal[1] * north) / normal[2];
    const double lowest = std::atan(std::max(tangent, horizon_slope(values, planar, radius, x, y, right, up)));
    const double step = (kPi / 2 - lowest) / kElevations;
    for (int j = 0; j < kElevations; ++j) {
      const double level = std::cos(lowest + (j + 0.5) * step);
      const Vector ray{east * level, north * level, std::sin(lowest + (j + 0.5) * step)};
      const double cosine = ray[0] * normal[0] + ray[1] * normal[1] + ray[2] * normal[2];
      const double weight = cosine * level * step * 2 / azimuths;
      sky.occlusion += weight;
      for (int axis = 0; axis < 3; ++axis) sky.bent[axis] += weight * ray[axis];
    }
  }
  sky.bent = unit(sky.bent);
  return sky;
}

}  // namespace normbake::test
