#pragma once

#include <array>
#include <vector>

#include "normbake/plane.h"

namespace normbake {

/// Red, green and blue in 0..1.
using Color = std::array<float, 3>;

/// A small image to draw on.
struct Picture {
  Size size;
  std::vector<Color> pixels = std::vector<Color>(size.pixels());

  [[nodiscard]] Color& at(int x, int y) { return pixels[static_cast<size_t>(y) * size.width + x]; }

  /// From the point (x, y), `length` pixels along the unit direction (dx, dy), antialiased.
  void draw_arrow(float x, float y, float dx, float dy, float length, const Color& color);
};

[[nodiscard]] Color blend(const Color& from, const Color& to, float share);

}  // namespace normbake
