#pragma once

#include "pipeline/plan/pyramid.h"
#include "pipeline/run/part_work.h"

namespace normbake {

/// A subtree's piece has a section for each tile of a web pyramid, tagged with its number in PMTiles. It holds the
/// tile if that is for an archive, and else nothing. The section with this tag holds the sums for the next stage.
inline constexpr uint64_t kSumsTag = UINT64_MAX;

[[nodiscard]] std::unique_ptr<PartWork> plan_subtree(const Pyramid& pyramid, uint32_t part);
[[nodiscard]] std::unique_ptr<PartWork> plan_index(const Pyramid& pyramid);

}  // namespace normbake
