#pragma once

#include <vector>

#include "normbake/plane.h"

namespace normbake {

/// A pixel has data from this cover up. The slack keeps rounding from fraying a border that halves pixels.
inline constexpr float kLeastCover = 0.5F - 1e-5F;

/// Values on a rectangle of pixels, and the share of each pixel that has data. A value counts if that is above 0.
struct Sheet {
  Size size;
  std::vector<double> values;
  std::vector<float> cover;

  explicit Sheet(Size pixels) : size(pixels), values(pixels.pixels()), cover(pixels.pixels()) {}
};

/// How far from a pixel the covers count for its blend.
[[nodiscard]] constexpr int blend_reach(int feather) { return feather > 0 ? feather + 1 : 0; }

/// Lays `top` over `under`, which takes the result. Where both have data, `top` fades out over the last `feather`
/// pixels before those that only `under` has, or over the whole overlap if that is narrower.
void lay_over(const Sheet& top, int feather, Sheet& under);

}  // namespace normbake
