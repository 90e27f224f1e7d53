#pragma once

#include "pipeline/inspect/picture.h"
#include "pipeline/inspect/value_pass.h"

namespace normbake {

/// Draws the channels side by side, and adds a line to `legend` for each. `stretch` replaces their own ranges.
[[nodiscard]] Picture paint_values(const ValueSet& set, int longest_side, const std::optional<ValueRange>& stretch,
                                   const InspectOptions& options, std::vector<std::string>& legend);

}  // namespace normbake
