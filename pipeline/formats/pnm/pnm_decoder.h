#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// PGM and PPM, binary or as text. OpenImageIO rescales their samples, and is a code off on a third of them.
[[nodiscard]] std::unique_ptr<Decoder> open_pnm(const Path& path);

}  // namespace normbake
