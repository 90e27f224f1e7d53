#pragma once

#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// Writes a picture of the map lit from the top left, with no side longer than `longest_side`. Normals that all
/// lie in the image's plane get arrows along their surface. `convention` overrides the recorded one.
Size write_preview(const NormalMap& map, const Path& path, int longest_side, std::optional<Convention> convention,
                   const InspectOptions& options);

}  // namespace normbake
