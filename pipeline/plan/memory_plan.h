#pragma once

#include <span>

#include "pipeline/formats/encoder.h"
#include "pipeline/platform/limits.h"
#include "pipeline/surface/source.h"

namespace normbake {

struct PlannedOutput {
  Path path;
  OutputLayout layout;
};

/// How a pass uses its memory. It follows from the headers alone.
struct MemoryPlan {
  int slots = 1;
  uint64_t cache_bytes = 0;
  uint64_t total_bytes = 0;
  bool at_full_speed = false;
};

/// As many bands in flight as fit in `budget`. If not even one does, `total_bytes` says what that needs.
[[nodiscard]] MemoryPlan plan_memory(const Source& source, const Kernel& kernel, const Rect& area, int band_rows,
                                     std::span<const PlannedOutput> outputs, uint64_t budget);

}  // namespace normbake
