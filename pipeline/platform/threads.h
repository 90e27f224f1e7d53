#pragma once

#include <functional>

#include "pipeline/platform/limits.h"

namespace normbake {

/// One for each core that the process may use, within the group's CPU quota.
[[nodiscard]] int default_threads(const GroupLimits& group = group_limits());

/// Runs `work` with this many threads to share, or with as many as the process's limits allow. 0 is the default.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace normbake
