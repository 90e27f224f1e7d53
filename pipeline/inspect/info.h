#pragma once

#include <string>
#include <vector>

#include "pipeline/options/settings.h"
#include "pipeline/platform/cancel.h"
#include "pipeline/platform/file.h"

namespace normbake {

/// Lines of a label and its text.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// How a planar bake with these settings will read the file. `memory` is as in `RunOptions`.
[[nodiscard]] Facts describe_input(const Path& path, const Settings& settings, uint64_t memory, Cancel cancel);

}  // namespace normbake
