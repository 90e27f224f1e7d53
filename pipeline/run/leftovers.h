#pragma once

#include "normbake/run.h"
#include "pipeline/plan/task_list.h"
#include "pipeline/state/build_state.h"

namespace normbake {

/// Compares what the job file makes and reads with what it once did. It lists the orphans in `result`, deletes those
/// that must or may go, and warns of lost sources. After a failed listing it does nothing.
void deal_with_leftovers(const TaskList& tasks, BuildState& state, const RunOptions& options, RunResult& result);

}  // namespace normbake
