#pragma once

// Options that are each valid, but do not agree with each other or would silently do nothing.

#include "pipeline/job/job.h"
#include "pipeline/job/layer.h"

namespace normbake {

/// `map` is the output as it was written, and `layer` has its options. The job has its inputs already.
void check_output(const Job& job, const JobOutput& output, const Value& map, const Layer& layer, Faults& faults);

/// The same for a whole job.
void check_job(const Job& job, const Value& map, const Layer& layer, Faults& faults);

}  // namespace normbake
