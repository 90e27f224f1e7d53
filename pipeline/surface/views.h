#pragma once

#include "pipeline/surface/source.h"

namespace normbake {

/// `source` with its values brought into `range`. Voids stay.
[[nodiscard]] SourcePtr clamped(SourcePtr source, const ValueRange& range);

/// `window` of `source`. Its readers also serve the rest, at columns and rows outside the window's own.
[[nodiscard]] SourcePtr cropped(SourcePtr source, const Rect& window);
/// Bakes such a window as `kernel` bakes that part of the whole.
[[nodiscard]] std::unique_ptr<Kernel> cropped(std::unique_ptr<Kernel> kernel, const Rect& window);

}  // namespace normbake
