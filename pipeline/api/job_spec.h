#pragma once

#include "normbake/job.h"
#include "pipeline/options/value.h"

namespace normbake {

/// As the entries of a map in a job file.
[[nodiscard]] std::vector<Value::Entry> entries_of(const Options& options);

/// As a job in a job file, so that one reader checks both.
[[nodiscard]] Value mapping_of(const JobSpec& job);

}  // namespace normbake
