#pragma once

#include <span>

#include "pipeline/surface/raster.h"

namespace normbake {

/// A tile's indices, from its name.
struct TileAddress {
  int64_t x = 0;
  int64_t y = 0;
  std::optional<int64_t> zoom;  ///< makes it a Web Mercator address
};

/// Where the rasters of a tile set lie on their common surface.
struct TileLayout {
  Size size;
  std::vector<Rect> areas;  ///< one for each raster
  std::optional<Georeference> georeference;
};

/// Places tiles of one size by their indices. Neighbours share `overlap` rows or columns.
[[nodiscard]] TileLayout layout_by_address(std::span<const Raster> tiles, std::span<const TileAddress> addresses,
                                           int overlap, bool y_runs_up);

/// Places georeferenced tiles, which must share a CRS and a grid.
[[nodiscard]] TileLayout layout_by_georeference(std::span<const Raster> tiles);

}  // namespace normbake
