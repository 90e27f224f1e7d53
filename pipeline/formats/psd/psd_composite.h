#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// Throws if a PSD says that its composite is only a stand-in for its layers. Returns null: OpenImageIO reads the rest.
[[nodiscard]] std::unique_ptr<Decoder> require_psd_composite(const Path& path);

}  // namespace normbake
