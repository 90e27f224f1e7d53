#pragma once

#include "normbake/inspect_files.h"
#include "pipeline/inspect/normal_map.h"
#include "pipeline/plan/scene.h"

namespace normbake {

/// Those of inputs and of joining tiles, and those that set the scale of heights. One of each name.
[[nodiscard]] std::vector<const Option*> options_that_change_the_reading();

/// A job without files, for the first kernel that takes heights, or for a later one if an option is only that one's.
/// Throws for other options, and for bad values.
Job job_for_reading(const std::vector<Value::Entry>& options);

/// Tells in `info` how the files' job would read them.
void describe_surface(const SurfaceFiles& files, bool finds_range, const InspectOptions& options, InputInfo& info);

/// See `describe_inputs`. `job` is that of the request's options.
[[nodiscard]] std::vector<InputInfo> describe_each_input(const InfoRequest& request, const Job& job,
                                                         const InspectOptions& options,
                                                         const OnResult<InputInfo>& on_result);

}  // namespace normbake
