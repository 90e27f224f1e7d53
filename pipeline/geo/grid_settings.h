#pragma once

#include <array>
#include <optional>
#include <string>

#include "normbake/plane.h"

namespace normbake {

struct Bounds {
  double west = 0;
  double south = 0;
  double east = 0;
  double north = 0;
};

/// What the user says about the output's grid.
struct GridSettings {
  std::optional<std::string> crs;
  std::optional<std::array<double, 2>> resolution;
  std::optional<Bounds> bounds;
  std::optional<double> sea_level;
  int feather = 16;
};

/// Asks for the pixels of one zoom level of a web map. `crs` is then only that of `bounds`, and `resolution` only
/// stands for the data's own in the choice of the zoom.
struct WebGrid {
  int tile_size = 256;
  std::optional<int> zoom;  ///< by default the first that is at least as fine as the data
};

/// Where a surface of whole tiles lies on a web map.
struct WebPlace {
  int zoom = 0;
  int x = 0;  ///< of its first tile. Across the date line, later ones pass 2^zoom
  int y = 0;
  Rect data;  ///< the pixels that the inputs, or `bounds`, reach over
};

}  // namespace normbake
