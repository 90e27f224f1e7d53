#pragma once

#include <array>
#include <optional>

namespace normbake {

enum class TileFormat { png, webp };

/// What the user says about tiles.
struct TileSettings {
  bool mosaic = false;
  std::optional<int> overlap;
  bool flip_tile_y = false;
  std::optional<int> tile_size;
  std::array<int, 2> tile_border{};          ///< before and after
  std::optional<std::array<int, 2>> zoom;    ///< the lowest and the highest
  TileFormat tile_format = TileFormat::png;  ///< in an archive
};

}  // namespace normbake
