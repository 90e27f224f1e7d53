#pragma once

#include "pipeline/plan/bands.h"
#include "pipeline/run/band_pipeline.h"
#include "pipeline/surface/source.h"

namespace normbake {

struct InspectOptions {
  uint64_t memory = 0;  ///< as in `RunOptions`
  Cancel cancel;
};

/// A source that a pass reads, and the cache that its blocks go to.
struct Reading {
  const Source* source = nullptr;
  BlockCache* cache = nullptr;
};

/// A pass over sources of one size. The caller sets `produce`. Throws `TooLittleMemory`.
[[nodiscard]] BandPass plan_inspection(const std::vector<Reading>& readings, int band_rows,
                                       const InspectOptions& options);

}  // namespace normbake
