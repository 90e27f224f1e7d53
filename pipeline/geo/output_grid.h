#pragma once

#include "pipeline/geo/extent.h"
#include "pipeline/geo/grid_settings.h"
#include "pipeline/geo/tile_layout.h"

namespace normbake {

/// The grid that a bake works on. It may be larger than the outputs, so that their rim sees the data beyond `bounds`.
struct OutputGrid {
  Georeference anchor;             ///< the same pixels, counted from a corner that does not move with the data
  std::array<double, 2> corner{};  ///< the column and row of `anchor` at which the grid starts
  Size size;
  Rect window;  ///< what the outputs show
  std::optional<WebPlace> web;
  std::vector<std::vector<GridExtent>> tiles;  ///< for each layer, where its tiles lie on `anchor`

  [[nodiscard]] Georeference georeference() const { return anchor.from(corner[0], corner[1]); }
  /// The parts of the grid in which an extent on `anchor` shows.
  [[nodiscard]] std::vector<Rect> areas_of(const GridExtent& extent) const;
};

/// Sorts layers so that the one that wins comes last: the finest, and among equals the one with the last tile.
void sort_by_precedence(std::vector<TileLayer>& layers);

/// `layers` are sorted. Those whose CRS is the output's in all but name are given that one. `tiles` are for messages.
/// Throws if the settings do not fit the data.
[[nodiscard]] OutputGrid choose_grid(std::vector<TileLayer>& layers, const Tiles& tiles, const GridSettings& settings,
                                     const std::optional<WebGrid>& web);

/// The typical width and height of a layer's pixel, in the columns and rows of `grid`, within `region` of that.
/// Nothing if the layer has no place there.
[[nodiscard]] std::optional<std::array<double, 2>> pixel_on(const Georeference& grid, const TileLayout& layer,
                                                            const GridExtent& region = {});

}  // namespace normbake
