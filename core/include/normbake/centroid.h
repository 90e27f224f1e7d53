#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "normbake/kernel.h"

namespace normbake {

inline constexpr int kMaxCentroidRadius = 256;

enum class Window {
  disc,  ///< dx² + dy² <= radius (radius + 1)
  square,
};

enum class Where { window, surface };

struct CentroidSettings {
  int radius = 4;
  Window window = Window::disc;
  Where where = Where::window;
  double threshold = 0.5;
  bool solid_below = false;   ///< solid is what lies below the threshold, rather than at or above it
  Edge edge_x = Edge::clamp;  ///< `clamp`, `wrap`, `mirror` or `constant`
  Edge edge_y = edge_x;
  bool solid_outside = false;  ///< what a `constant` edge holds
};

/// Surface normals of 2D terrain: from the mean position of a window's solid pixels to that of its void
/// pixels. Where that has no direction the pixel is flat with mask 0. Nodata is void.
[[nodiscard]] std::unique_ptr<Kernel> centroid_kernel(Size size, const CentroidSettings& settings = {});

/// The kernel's normal at one pixel of `solid` (non-zero is solid), or nothing where it has none.
/// Y points up. Ignores `threshold`, `solid_below` and `where`. Reads one window of the mask.
[[nodiscard]] std::optional<Normal> centroid_normal_at(PlaneView<const uint8_t> solid, int x, int y,
                                                       const CentroidSettings& settings = {});

}  // namespace normbake
