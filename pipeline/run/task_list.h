#pragma once

#include <span>

#include "pipeline/run/task.h"

namespace normbake {

/// Finds the jobs' inputs and names their outputs. `was_built` says whether normbake is known to have
/// written a file, which a glob then passes over.
///
/// Throws if two bakes would write one path, or one would write over an input. What is wrong with the
/// inputs themselves makes a task that has failed.
[[nodiscard]] std::vector<Task> list_tasks(std::span<const Job> jobs, const std::function<bool(const Path&)>& was_built,
                                           Cancel cancel);

}  // namespace normbake
