#pragma once

#include <vector>

#include "pipeline/read/source.h"

namespace normbake {

struct PlacedSource {
  SourcePtr source;
  Rect area;
};

/// Many sources as one surface. Where none lies is nodata; where several do, the last with data counts.
[[nodiscard]] SourcePtr mosaic_source(Size size, std::vector<PlacedSource> tiles);

}  // namespace normbake
