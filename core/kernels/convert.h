#pragma once

#include <memory>

#include "core/pack/vector_format.h"
#include "normbake/kernel.h"

namespace normbake {

struct ConvertSettings {
  VectorFormat stored;
  bool has_mask = false;   ///< as the channel after the vectors' two or three
  double flat_within = 0;  ///< X and Y this near 0 are flat, since no integer code stands for 0
  double strength = 1;     ///< multiplies the slopes
  Edges edges;
  std::string if_facing_away;  ///< the error for a row that mostly does; empty if that is allowed
};

/// Normal map to normal map: its vectors, decoded and renormalised. What is no vector (black, white, zero or NaN) gets
/// the flat normal and mask 0. It reads the stored channels, integers as 0..1, through `RowReader::channel`.
[[nodiscard]] std::unique_ptr<Kernel> convert_kernel(Size size, const ConvertSettings& settings);

}  // namespace normbake
