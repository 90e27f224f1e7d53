#pragma once

#include <span>

#include "pipeline/job/job.h"

namespace normbake {

/// Sorts what a tile pattern has matched into surfaces: one for each zoom level; and one for each folder, if an
/// output is named for it or folders repeat indices.
[[nodiscard]] std::vector<std::vector<InputMatch>> group_tiles(std::vector<InputMatch> tiles, const Job& job);

/// A warning if a place without a tile has tiles on both sides, in its row or its column.
[[nodiscard]] std::optional<std::string> describe_holes(std::span<const InputMatch> tiles, const std::string& pattern);

}  // namespace normbake
