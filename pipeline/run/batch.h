#pragma once

#include <span>

#include "normbake/run.h"
#include "pipeline/job/job.h"

namespace normbake {

/// Lists the jobs' tasks and runs them side by side in one arena, under one memory budget.
/// With `job_file`, keeps a build state beside it and skips what is up to date.
RunResult run_jobs(std::span<const Job> jobs, const std::optional<Path>& job_file, const RunOptions& options);

}  // namespace normbake
