#pragma once

#include "core/mips/mip_chain.h"

namespace normbake {

/// An area of one level of a pyramid, as the sums of `SumRows`. Where nothing was added, and all around the area, they
/// are 0. Pixel (x, y) is the mean of the four from (2x, 2y) on in the level before, to the bit as in a `MipChain`.
class SumImage {
 public:
  SumImage() = default;
  /// It holds at least `area`.
  SumImage(Planes planes, const Rect& area);

  [[nodiscard]] static size_t bytes(const Planes& planes, const Rect& area);
  /// The pixels that `area` of the level before adds to.
  [[nodiscard]] static Rect half_of(const Rect& area);

  [[nodiscard]] const Rect& area() const { return area_; }
  [[nodiscard]] int sums_per_pixel() const { return rows_.sums_per_pixel(); }
  /// From the pixel (x, y) on, which lies in the area.
  [[nodiscard]] float* sums(int x, int y, int index) const { return rows_.sums(y - area_.y, index) + (x - area_.x); }

  /// Adds a row of the level before that starts at (x, y) there. `x` is even, and the upper row of a pair comes first.
  /// Threads may add to different pixels at once.
  void add_finer_row(const SumRows& finer, int row, int x, int y) const;
  [[nodiscard]] SumImage halved() const;

  /// Copies `width` pixels from (x, y) on, which may lie anywhere, to `column` of the first row of `out`.
  void copy_row(int x, int y, int width, const SumRows& out, int column) const;

 private:
  Planes planes_;
  Rect area_;  ///< its sides are even
  SumRows rows_;
};

/// What some values of the mask, or some weights of sums, show.
struct Coverage {
  bool has_data = false;
  bool has_voids = false;

  void add(const float* weights, int count);
};

}  // namespace normbake
