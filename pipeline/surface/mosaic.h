#pragma once

#include <span>
#include <vector>

#include "pipeline/surface/source.h"

namespace normbake {

/// Finds the tiles that lie in an area, without looking at the others.
class TileIndex {
 public:
  /// `areas` outlive the index.
  explicit TileIndex(std::span<const Rect> areas);

  [[nodiscard]] const Rect& area_of(size_t tile) const { return areas_[tile]; }
  /// In ascending order.
  [[nodiscard]] std::vector<size_t> tiles_in(const Rect& area) const;
  /// Whether tiles lie on all of `area`.
  [[nodiscard]] bool covers(const Rect& area) const;

 private:
  std::span<const Rect> areas_;
  Size largest_;
  std::vector<uint32_t> by_corner_;  ///< by top, then left
};

/// Many sources as one surface. Where none lies is nodata; where several do, the last with data counts.
/// `index` places them, and outlives the mosaic.
[[nodiscard]] SourcePtr mosaic_source(Size size, const TileIndex& index, std::vector<SourcePtr> tiles);

}  // namespace normbake
