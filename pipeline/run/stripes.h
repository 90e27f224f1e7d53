#pragma once

#include "pipeline/plan/striped_file.h"
#include "pipeline/run/part_work.h"

namespace normbake {

/// A stripe's piece has its compressed chunks, and the sums from which the join makes the coarser levels.
[[nodiscard]] std::unique_ptr<PartWork> plan_stripe_work(const StripedFile& file, uint32_t part);

}  // namespace normbake
