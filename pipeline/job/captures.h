#pragma once

#include "pipeline/job/path_text.h"
#include "pipeline/options/value.h"

namespace normbake {

/// The words in braces that some templates use, each once. A value is a path, or a map: an output, an override, a job
/// or defaults. Of a map, `path` counts, and the options that may name a file.
[[nodiscard]] Captures captures_used_by(const std::vector<Value::Ptr>& values);

}  // namespace normbake
