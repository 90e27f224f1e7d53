#pragma once

#include "pipeline/job/job.h"
#include "pipeline/job/layer.h"

namespace normbake {

/// The keys of a job whose kernel is not known, and of defaults.
[[nodiscard]] Scope scope_of_any_kernel(std::string name);

/// Reads as much of a job as it can. The job is of use only if that added no fault. `above` has the doubts that faults
/// outside the job have raised.
[[nodiscard]] Job read_job_in(std::shared_ptr<const JobFile> file, Value::Ptr map, Layer above, Faults& faults);

}  // namespace normbake
