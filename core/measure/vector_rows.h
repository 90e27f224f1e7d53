#pragma once

// The arithmetic of `check`, `compare` and `preview` on rows of a normal map. Every SIMD target gives the same bits.

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace normbake {

/// One row of a normal map.
struct VectorRow {
  std::array<std::vector<double>, 3> xyz;  ///< not normalised; NaN where the file has NaN
  std::vector<double> mask;
};

/// Sums over the pixels whose mask is above 0. A pixel with NaN counts among `pixels` alone.
struct LengthSums {
  double pixels = 0;
  double length = 0;
  double of_unit_length = 0;  ///< how many, to within a tenth
  double x = 0;
  double y = 0;
  double facing_away = 0;  ///< how many
  double grey = 0;         ///< how many have three equal components

  LengthSums& operator+=(const LengthSums& other);
};
[[nodiscard]] LengthSums sum_lengths(const VectorRow& row);

/// Sums over the pixels that are vectors.
struct TiltSums {
  double degrees = 0;  ///< from +Z, each times its pixel's mask
  double mask = 0;

  TiltSums& operator+=(const TiltSums& other);
};
[[nodiscard]] TiltSums sum_tilts(const VectorRow& row);

/// The sines and cosines of the longitudes of a planet's columns.
struct Meridians {
  Meridians(double first_longitude, double step, int count);

  std::vector<double> sines;
  std::vector<double> cosines;
};
/// Turns a row of a planet from object space into east, north and up. `latitude` is in radians.
void to_local_frame(const Meridians& meridians, double latitude, VectorRow& row);

/// x / z and y / z. NaN where a pixel is masked, or too steep for its slope to be trusted.
struct SlopeRow {
  std::vector<double> x;
  std::vector<double> y;
};
void find_slopes(const VectorRow& row, SlopeRow& slopes);

/// A slope field has no curl: how its X part changes upwards (a) equals how its Y part changes to the right (b).
/// With Y flipped the two are opposite. These are weighted sums of their products.
struct CurlSums {
  double ab = 0;
  double aa = 0;
  double bb = 0;
  double ab_squared = 0;

  CurlSums& operator+=(const CurlSums& other);
};
[[nodiscard]] CurlSums sum_curl(const SlopeRow& above, const SlopeRow& below);

/// How far apart two components are; 0 if either is missing.
[[nodiscard]] inline double step_between(double a, double b) { return std::isfinite(a - b) ? std::abs(a - b) : 0; }
/// The steps between two rows, over all columns and components.
[[nodiscard]] double sum_steps(const VectorRow& above, const VectorRow& below);
/// Adds the steps between each pixel and its left neighbour to its column's sum.
void add_steps_to_left(const VectorRow& row, std::span<double> columns);

/// In degrees. A zero vector or NaN is 0 from another such, and 180 from all else.
void find_angles(const VectorRow& a, const VectorRow& b, std::span<float> angles);

/// Sums over pixels, each weighted by its mask.
template <class Sum>
struct Shading {
  Sum light{};  ///< from the top left
  Sum x{};
  Sum y{};
  Sum mask{};
  Sum tilted{};        ///< of the pixels that are not flat
  Sum out_of_plane{};  ///< of those that are neither flat nor in the image's plane
};
using ShadingColumns = Shading<std::vector<float>>;
/// Adds each pixel to its column's sums, which start from 0 if `columns` is empty.
void add_shading(const VectorRow& row, ShadingColumns& columns);

}  // namespace normbake
