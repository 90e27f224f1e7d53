#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// Unsigned BC4 (one channel) or BC5 (two) from `offset` on. It is decoded to floats, as a GPU does, not to 8 bits.
[[nodiscard]] std::unique_ptr<Decoder> open_bc4_channels(File file, uint64_t offset, Size size, int channels,
                                                         Metadata metadata);

/// The top level of the textures that normbake writes.
[[nodiscard]] std::unique_ptr<Decoder> open_ktx2(const Path& path);

}  // namespace normbake
