#pragma once

#include "pipeline/platform/cancel.h"
#include "pipeline/platform/file.h"

namespace normbake {

/// Opens or creates a file, and takes its lock. The result is not open if that is held, or the file cannot be made.
[[nodiscard]] File try_to_lock(const Path& path);
/// The same, but waits while someone holds it. A holder may remove the file as it lets go.
[[nodiscard]] File wait_for_lock(const Path& path, Cancel cancel);

}  // namespace normbake
