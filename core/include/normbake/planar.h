#pragma once

#include <functional>
#include <memory>

#include "normbake/kernel.h"
#include "normbake/stencil.h"

namespace normbake {

/// Turns the change of value over one pixel, to the right and upwards, into slopes to the east and north.
struct GroundScale {
  double east_from_right = 1;
  double east_from_up = 0;
  double north_from_right = 0;
  double north_from_up = 1;

  [[nodiscard]] static GroundScale of_pixel(double width, double height) { return {1 / width, 0, 0, 1 / height}; }
};

/// The ground scale over a whole surface.
struct Ground {
  /// Called from several threads, for every row, and for columns up to `column_step` past the last.
  std::function<GroundScale(int column, int row)> at = [](int, int) { return GroundScale{}; };
  /// `at` is sampled every so many columns and interpolated between them. 0: it is constant along a row.
  int column_step = 0;

  [[nodiscard]] static Ground of_pixel(double width, double height) {
    return {[=](int, int) { return GroundScale::of_pixel(width, height); }};
  }
};

struct PlanarSettings {
  double amplitude = 1;  ///< height of value 1, in the ground's unit
  Ground ground = Ground::of_pixel(1, 1);
  Stencil stencil;
  Edge edge_x = Edge::extrapolate;
  Edge edge_y = edge_x;
  bool last_column_repeats_first = false;  ///< as in a world whose samples lie on the date line; counts under `wrap`
};

/// Height map to normal map: (-dh/dX, -dh/dY, 1), normalised. Nodata gets the flat normal and mask 0.
[[nodiscard]] std::unique_ptr<Kernel> planar_kernel(Size size, const PlanarSettings& settings);

}  // namespace normbake
