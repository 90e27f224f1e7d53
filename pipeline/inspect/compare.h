#pragma once

#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// Angles in degrees.
struct Comparison {
  double mean = 0;
  double percentile_99 = 0;  ///< to within 0.4%
  double largest = 0;
  int x = 0;  ///< of the first pixel with the largest angle
  int y = 0;
};

/// Compares the vectors as an engine would decode them: encodings are undone, but conventions and axes are not,
/// so a flipped green channel is a difference. A pixel that is no vector in one map alone counts as 180 degrees.
///
/// The picture, if asked for, runs from black through red and yellow to white, which is `white_angle` or more.
[[nodiscard]] Comparison compare_maps(const NormalMap& first, const NormalMap& second,
                                      const std::optional<Path>& picture, double white_angle,
                                      const InspectOptions& options);

}  // namespace normbake
