#pragma once

#include "normbake/inspect_files.h"
#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// See `check_normal_map`.
[[nodiscard]] Findings check_file(const Path& path, const InspectOptions& options);

/// See `check_files`. `expected` stands for the request's.
[[nodiscard]] std::vector<FileCheck> check_each_file(const CheckRequest& request, std::optional<Convention> expected,
                                                     const InspectOptions& options,
                                                     const OnResult<FileCheck>& on_result);

}  // namespace normbake
