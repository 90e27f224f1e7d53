#pragma once

#include "pipeline/inspect/picture.h"
#include "pipeline/inspect/reduced_normals.h"

namespace normbake {

/// Draws 2D terrain from its normals: ground, air, the lit surface between them, and arrows along that.
[[nodiscard]] Picture paint_terrain(const ReducedNormals& reduced, int longest_side);

}  // namespace normbake
