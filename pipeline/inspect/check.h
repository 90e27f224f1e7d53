#pragma once

#include "normbake/inspect.h"
#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// One pass over all pixels.
[[nodiscard]] Findings check_map(const NormalMap& map, const InspectOptions& options);

}  // namespace normbake
