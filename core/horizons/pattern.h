#pragma once

#include <array>
#include <vector>

namespace normbake {

inline constexpr int kDirections = 32;
/// A tier has at most this many rays between two nodes. Farther tiers use thinned heights.
inline constexpr int kMostRays = 16;

/// In pixels, with y down.
struct Offset {
  int x = 0;
  int y = 0;
};

/// A unit vector in the image, with y down.
struct Direction {
  double x;
  double y;

  /// They are evenly spread, and none lies on an axis or a diagonal.
  [[nodiscard]] static Direction number(int index);
  /// Whether it crosses more rows than columns.
  [[nodiscard]] bool upright() const { return y * y > x * x; }
};

/// One sample's part in the slope to a point between samples.
struct SlopeTap {
  Offset at;
  float weight;  ///< bilinear, over minus the distance: it multiplies the drop to the sample
};

/// Where a ray crosses a row or a column, between two samples.
struct Crossing {
  SlopeTap first;
  SlopeTap second;
  float distance;  ///< in pixels
};

/// The start of a ray, which every pixel follows for itself.
struct NearRay {
  std::vector<std::vector<SlopeTap>> ends;  ///< at one pixel, and at the radius if that is near
  std::vector<Crossing> crossings;
};

/// About an octave of distances, searched from nodes: the centres of a grid's cells. The grid is fixed to the surface.
struct Tier {
  int spacing;  ///< pixels from one node to the next
  int pitch;    ///< pixels from one sample of the heights to the next
  int reach;    ///< no pixel depends on a height that is farther along an axis
  /// The first ray's, in samples from the cell's corner: evenly spaced, the nearest first.
  std::array<std::vector<Crossing>, kDirections> crossings;

  /// From a cell's first sample to its node, in samples.
  [[nodiscard]] double centre() const { return (spacing - 1) / (2.0 * pitch); }
  /// The parallel rays that start between two nodes: one at every sample.
  [[nodiscard]] int rays() const { return spacing / pitch; }
  /// From the start of one of those rays to the next, in samples.
  [[nodiscard]] Offset sideways(int direction) const {
    const Crossing& any = crossings[direction].front();
    return {any.second.at.x - any.first.at.x, any.second.at.y - any.first.at.y};
  }
};

/// Where the search looks, for one radius.
struct SearchPattern {
  explicit SearchPattern(int radius);

  [[nodiscard]] int reach() const { return tiers.empty() ? near_reach : tiers.back().reach; }
  /// All grids repeat after this many pixels.
  [[nodiscard]] int period() const { return tiers.empty() ? 1 : tiers.back().spacing; }

  int near_reach;
  std::array<NearRay, kDirections> near;
  std::vector<Tier> tiers;  ///< with spacings of 2, 4, 8 and so on
};

}  // namespace normbake
