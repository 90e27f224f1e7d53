#pragma once

#include <vector>

#include "normbake/stencil.h"

namespace normbake {

/// Half of a symmetric filter that sums to one: element k weighs the two samples k pixels from the centre.
using Taps = std::vector<float>;

/// A stencil as data: the separable filters that smooth plain differences.
struct SlopeFilter {
  struct Level {
    Taps along;   ///< in the direction of the difference: the blur
    Taps across;  ///< at right angles to it: the blur and the operator's cross weights
    float share;  ///< in the mean of all levels
  };

  explicit SlopeFilter(const Stencil& stencil);

  std::vector<Level> levels;
  bool forward;    ///< differences look ahead rather than to both sides
  int radius = 0;  ///< of the widest filter
  int reach = 1;   ///< of the widest filter and the difference under it
};

}  // namespace normbake
