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

/// `layers` are sorted by precedence. Those whose CRS is the output's in all but name are given that one. `tiles` are
/// for messages. Throws if the settings do not fit the data.
[[nodiscard]] OutputGrid choose_grid(std::vector<TileLayer>& layers, const Tiles& tiles, const GridSettings& settings,
                                     const std::optional<WebGrid>& web);

}  // namespace normbake
