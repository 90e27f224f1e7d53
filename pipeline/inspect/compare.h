#pragma once

#include "normbake/inspect.h"
#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// See `compare_normal_maps`.
[[nodiscard]] Comparison compare_maps(const NormalMap& first, const NormalMap& second,
                                      const std::optional<Path>& picture, double white_angle,
                                      const InspectOptions& options);

}  // namespace normbake
