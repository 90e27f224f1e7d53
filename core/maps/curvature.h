#pragma once

#include "core/planes.h"

namespace normbake {

/// The directions in which an image's columns count up and its rows count down, as unit vectors of east and north.
struct PixelAxes {
  std::array<float, 2> right{1, 0};
  std::array<float, 2> up{0, 1};
};

/// Takes the divergence of the local normals, by central differences. Beside a void, and at a border with nothing
/// beyond it, a difference is one-sided. It belongs to one thread.
class CurvatureRows {
 public:
  /// The pixels whose normals the curvature of `area` needs: one more to each side, where there is one.
  [[nodiscard]] static Rect area_needed(const Rect& area, Size size, const Edges& edges);
  [[nodiscard]] static size_t scratch_bytes(int width);

  /// Gets one row of `area` with its curvature, which is 0 at voids.
  using Sink = std::function<void(int y, const NormalRow& normals, const float* curvature)>;

  CurvatureRows(const Rect& area, const Rect& needed, const PixelAxes& axes, Sink sink);

  /// Takes the rows of `needed` from top to bottom.
  void push(int y, const NormalRow& row);

 private:
  enum Part : uint8_t { kX, kY, kZ, kMask, kValue, kLocalX, kLocalY, kLocalZ, kParts };

  /// At the area's first column. There is one more to each side.
  [[nodiscard]] float* part_of(int y, int part) const { return ring_.ring(y * kParts + part) + 1; }
  void finish_row(int y, const NormalRow& model);

  Rect area_;
  Rect needed_;
  PixelAxes axes_;
  Sink sink_;
  Rows<float> ring_;  ///< three rows, each in its parts. Masks are 0 outside `needed_`
  Rows<float> curvature_;
};

}  // namespace normbake
