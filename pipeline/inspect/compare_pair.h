#pragma once

#include "normbake/inspect_files.h"
#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// Compares the images `result.first` and `result.path`, and holds them to the request's limits.
void compare_pair(const CompareRequest& request, bool is_in_folders, const InspectOptions& options,
                  FileComparison& result);

}  // namespace normbake
