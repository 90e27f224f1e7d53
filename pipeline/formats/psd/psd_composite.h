#pragma once

#include "pipeline/platform/file.h"

namespace normbake {

/// Throws if a PSD says that its composite is only a stand-in for its layers.
void require_psd_composite(const Path& path);

}  // namespace normbake
