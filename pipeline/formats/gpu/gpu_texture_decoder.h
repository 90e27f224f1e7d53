#pragma once

#include "pipeline/formats/decoder.h"
#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

/// Blocks from `offset` on. They are decoded to floats, as a GPU does, not to 8 bits.
[[nodiscard]] std::unique_ptr<Decoder> open_blocks(File file, uint64_t offset, Size size, const BlockCodec& codec,
                                                   Metadata metadata);

/// The top level of the textures that normbake writes.
[[nodiscard]] std::unique_ptr<Decoder> open_ktx2(const Path& path);

}  // namespace normbake
