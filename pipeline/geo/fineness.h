#pragma once

#include "pipeline/geo/extent.h"
#include "pipeline/geo/projection.h"
#include "pipeline/geo/tile_layout.h"

namespace normbake {

/// Four by four.
[[nodiscard]] Points spread_over(const GridExtent& extent);

/// Sorts layers so that the one that wins comes last: the finest, and among equals the one with the last tile.
void sort_by_precedence(std::vector<TileLayer>& layers);

/// The typical width and height of a layer's pixel, in the columns and rows of `grid`, within `region` of that.
/// Nothing if the layer has no place there.
[[nodiscard]] std::optional<std::array<double, 2>> pixel_on(const Georeference& grid, const TileLayout& layer,
                                                            const GridExtent& region = {});

}  // namespace normbake
