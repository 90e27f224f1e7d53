#pragma once

namespace normbake {

/// What lies beyond an image's border.
enum class Edge {
  extrapolate,  ///< h[-k] = 2 h[0] - h[k]
  clamp,        ///< h[-k] = h[0]
  wrap,         ///< h[-k] = h[n - k]
  mirror,       ///< h[-k] = h[k - 1]
  constant,     ///< `Edges::outside`
  pole,         ///< the row across the pole, half a turn away
};

/// The rules at the two ends of one axis.
struct AxisEdges {
  Edge first = Edge::extrapolate;
  Edge last = first;
  /// The end samples lie on the seam or the poles themselves, rather than half a pixel inside.
  bool samples_on_ends = false;
};

struct Edges {
  AxisEdges x;
  AxisEdges y;
  double outside = 0;
};

}  // namespace normbake
