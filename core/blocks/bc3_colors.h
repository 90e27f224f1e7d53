#pragma once

#include <cstddef>

#include "core/blocks/block.h"

namespace normbake {

// The second half of a BC3 block: two colours of 5, 6 and 5 bits, and four steps from one to the other.

/// Encodes a row of 4x4 blocks, `stride` bytes apart, as the colours (1, green, 0). So all steps serve green.
void encode_bc3_green(const BlockRows& green, int blocks, std::byte* out, size_t stride);

/// Red, green and blue.
[[nodiscard]] std::array<BlockValues, 3> decode_bc3_colors(const std::byte* half_block);

}  // namespace normbake
