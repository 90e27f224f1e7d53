#pragma once

#include "core/kernels/slope_filter.h"

namespace normbake {

/// What the float filters leave out of an area's slopes: the part of each difference beyond `SlopeFilter::limits`,
/// smoothed in double. It is exactly 0 far from such a difference, so it may be left out there.
///
/// Few surfaces need it, but every bake must have room for it. So it works on small pieces of the area.
class SteepRows {
 public:
  SteepRows(const SlopeFilter& filter, const SlopeSource& source);

  [[nodiscard]] static size_t scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width);

  /// Adds row `y` to `slopes[0]` (right) and `slopes[1]` (up). Rows may be skipped, but not repeated.
  void add_to(int y, const Rows<float>& slopes);

 private:
  void smooth(const Rect& piece);

  const SlopeFilter& filter_;
  const SlopeSource& source_;
  std::array<Rows<float>, 2> finished_;  ///< right and up, as rings
  int finished_end_;
};

}  // namespace normbake
