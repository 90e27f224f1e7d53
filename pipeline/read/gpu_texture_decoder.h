#pragma once

#include "pipeline/read/decoder.h"

namespace normbake {

// The top level of the textures that normbake writes. BC5 is decoded to floats, as a GPU does, not to 8 bits.

/// Null for another pixel format, which is left to OpenImageIO.
[[nodiscard]] std::unique_ptr<Decoder> open_plain_dds(const Path& path);
[[nodiscard]] std::unique_ptr<Decoder> open_ktx2(const Path& path);

}  // namespace normbake
