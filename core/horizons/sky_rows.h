#pragma once

#include <array>

#include "core/horizons/open_sky.h"

namespace normbake {

/// All that the search of one surface needs to know.
struct SkyPlan {
  SearchPattern pattern;
  HeightRecipe heights;
  Ground ground;
  double gain;         ///< turns values into the search's heights
  double height_unit;  ///< a height of 1 in the search, in the ground's unit
};

/// Streams the open sky of an area, as the grids through one anchor give it.
class SkyRows {
 public:
  SkyRows(const SkyPlan& plan, RowReader& surface, const Rect& area, Offset anchor, bool wants_bent);

  [[nodiscard]] static size_t scratch_bytes(const SkyPlan& plan, Size area);

  [[nodiscard]] const Rect& area() const { return area_; }
  /// The occlusion, then X, Y and Z of the bent normal or three nulls. `normals` starts at the area's first column.
  [[nodiscard]] std::array<float*, 4> next(const NormalRow& normals);

 private:
  /// Makes `bearings_` those of a column of the surface, and returns the first column for which they do not hold.
  int take_bearings(int column, int y);

  const SkyPlan& plan_;
  Rect area_;
  Offset anchor_;
  int next_row_;
  SlopeSearch search_;
  HorizonSlopes horizons_;
  Bearings bearings_{};
  Offset knot_{-1, -1};                ///< the pixel of the first of `scales_`
  std::array<GroundScale, 2> scales_;  ///< at that knot of the ground and at the next
  Rows<float> rows_;
  std::array<float*, 4> out_{};
};

}  // namespace normbake
