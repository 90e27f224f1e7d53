#pragma once

#include "pipeline/surface/source.h"

namespace normbake {

/// `source` with its values brought into `range`. Voids stay.
[[nodiscard]] SourcePtr clamped(SourcePtr source, const ValueRange& range);

}  // namespace normbake
