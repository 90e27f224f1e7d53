#pragma once

#include <deque>

#include "pipeline/surface/placed_layer.h"

namespace normbake {

/// Layers on an output grid, the finest on top. All areas are in the pixels of that whole grid.
class Regrid {
 public:
  /// Throws if the settings do not fit the data.
  Regrid(std::vector<TileLayer> layers, const Tiles& tiles, const GridSettings& settings,
         const std::optional<WebGrid>& web);
  Regrid(const Regrid&) = delete;
  Regrid& operator=(const Regrid&) = delete;

  [[nodiscard]] const OutputGrid& grid() const { return grid_; }
  /// The one that wins comes last.
  [[nodiscard]] const std::deque<PlacedLayer>& layers() const { return layers_; }
  [[nodiscard]] int feather() const { return feather_; }
  /// Whether it is one layer, which is not resampled.
  [[nodiscard]] bool is_crop() const { return layers_.size() == 1 && layers_[0].offset(); }
  /// The grid's window, and where in that each tile shows. One that does not has an empty area.
  [[nodiscard]] TileLayout layout_of_window() const;

  /// The indices of the layers that may show in `area`, in ascending order.
  [[nodiscard]] std::vector<size_t> layers_in(const Rect& area) const;
  /// `area`, grown by what blending reads if layers meet in it.
  [[nodiscard]] Rect blended_area(const Rect& area) const;
  /// Whether tiles surely lie under all of `area`.
  [[nodiscard]] bool covers(const Rect& area) const;
  /// What shapes the pixels of `area` besides the settings and the tiles' content.
  [[nodiscard]] std::string fingerprint(const Rect& area) const;

 private:
  OutputGrid grid_;
  std::deque<PlacedLayer> layers_;
  int feather_;
  std::vector<Rect> upright_;  ///< the areas of the tiles that are rectangles of the grid
  std::optional<TileIndex> upright_index_;
};

/// `layers` are the images of those of `regrid`, which outlives the result.
[[nodiscard]] SourcePtr regridded_source(const Regrid& regrid, std::vector<SourcePtr> layers);

}  // namespace normbake
