#pragma once

#include <array>
#include <vector>

#include "core/kernels/block_filter.h"
#include "core/kernels/differences.h"
#include "normbake/stencil.h"

namespace normbake {

/// Half of a symmetric filter that sums to one: element k weighs the two samples k pixels from the centre.
using Taps = std::vector<float>;

/// A stencil as data: the separable filters that smooth plain differences.
struct SlopeFilter {
  /// A level of detail for `NarrowRows`.
  struct Level {
    Taps along;   ///< in the direction of the difference: the blur
    Taps across;  ///< at right angles to it: the blur and the operator's cross weights
    float share;  ///< in the mean of all levels
  };

  /// A level of detail for `BlockRows`.
  template <class T>
  struct BlockLevel {
    Extent extent;
    BlockLayout layout;
    BlockFilter<T> along;
    BlockFilter<T> across;
    T share;
  };

  /// `gains` are about the slopes on the ground that a difference of 1 makes, to the right and up.
  SlopeFilter(const Stencil& stencil, const std::array<double, 2>& gains);

  bool forward;   ///< differences look ahead rather than to both sides
  Extent extent;  ///< of all levels

  std::vector<Level> narrow_levels;
  Extent narrow_extent;
  std::vector<BlockLevel<float>> wide_levels;

  /// Steep differences that nearly cancel leave more rounding error in float than a normal may have. So the levels
  /// above take differences only up to these limits, to the right and up.
  std::array<float, 2> limits{};
  /// All levels once more, for the rest of each difference. Without any blur there are none, and no limit to speak of.
  std::vector<BlockLevel<double>> steep_levels;
};

}  // namespace normbake
