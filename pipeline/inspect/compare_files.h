#pragma once

#include "normbake/inspect_files.h"
#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// See `compare_files`. The request is valid.
[[nodiscard]] std::vector<FileComparison> compare_each_file(const CompareRequest& request,
                                                            const InspectOptions& options,
                                                            const OnResult<FileComparison>& on_result);

}  // namespace normbake
