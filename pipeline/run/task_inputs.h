#pragma once

// What a run does with the inputs of all its tasks at once.

#include "normbake/run.h"
#include "pipeline/plan/task_list.h"
#include "pipeline/state/build_state.h"

namespace normbake {

/// Keeps those of `chosen` that read an input which matches one of the globs, or all if there are no globs. Returns how
/// many of all tasks read none. Throws for a glob that matches nothing.
size_t keep_only(const std::vector<std::string>& globs, const TaskList& tasks, std::vector<size_t>& chosen);

/// Tells `options.on_read` of the inputs of all tasks, which decide what a shard does, and from now on of the other
/// files that this run's tasks read.
void watch_reads(const TaskList& tasks, BuildState& state, const RunOptions& options);

}  // namespace normbake
