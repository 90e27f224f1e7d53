#pragma once

#include "core/rows.h"

namespace normbake {

/// A void among the search's heights. It lies so deep that neither it nor a mean with it is ever a horizon, so the
/// search needs no test for voids.
inline constexpr float kVoidHeight = -1e30F;
/// Real heights are limited to plus or minus this.
inline constexpr float kHighest = 1e15F;

/// A moving window on the heights. Its columns are dealt into `phases` runs, so that samples that are `phases` columns
/// apart, as those of neighbouring nodes are, fill one vector.
class PhasedRows {
 public:
  struct Layout {
    int pitch;    ///< pixels from one sample to the next
    int phases;   ///< a power of two, from 2
    Rect extent;  ///< all that the window ever shows, in samples; `x` and `width` are multiples of `phases`
    int kept;     ///< rows at a time

    [[nodiscard]] size_t bytes() const { return Rows<float>::bytes(extent.width, kept + 1); }
  };

  explicit PhasedRows(const Layout& layout);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Takes row `y` if it lies in the extent. `samples` start at the extent's first column.
  void offer(int y, const float* samples);
  /// The sample at a column of the extent, followed by those 1, 2, 3... times `phases` columns to its right.
  [[nodiscard]] const float* at(int x, int y) const {
    const int column = x - layout_.extent.x;
    const int run = layout_.extent.width / layout_.phases;
    return rows_.ring(y) + (column % layout_.phases * run + column / layout_.phases);
  }

 private:
  Layout layout_;
  Rows<float> rows_;
  Rows<float> spare_;
};

}  // namespace normbake
