#pragma once

#include "normbake/inspect.h"
#include "pipeline/inspect/normal_map.h"
#include "pipeline/job/job.h"

namespace normbake {

/// Those of inputs, and those that set the scale of heights. One of each name.
[[nodiscard]] std::vector<const Option*> options_that_change_the_reading();

/// A job without files, for the first kernel that takes heights, or for a later one if an option is only that one's.
/// Throws for other options, and for bad values.
Job job_for_reading(const std::vector<Value::Entry>& options);

/// How the job would read the file.
[[nodiscard]] Description describe_file(const Path& path, const Job& job, const InspectOptions& options);

}  // namespace normbake
