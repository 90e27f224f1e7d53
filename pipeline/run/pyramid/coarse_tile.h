#pragma once

#include "pipeline/run/pyramid/tile_writer.h"

namespace normbake {

/// Writes a tile of a level above 0. `area` is where it lies in `image`, without its borders.
void write_coarse_tile(const TileTree& tree, const TreeTile& tile, const Rect& area, const SumImage& image,
                       const TileWriter& writer, const PartContext& context);

}  // namespace normbake
