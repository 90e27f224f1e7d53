#pragma once

#include <optional>

namespace normbake {

/// What the user says about tiles.
struct TileSettings {
  bool mosaic = false;
  std::optional<int> overlap;
  bool flip_tile_y = false;
  std::optional<int> tile_size;
};

}  // namespace normbake
