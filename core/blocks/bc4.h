#pragma once

#include <cstddef>

#include "core/blocks/block.h"

namespace normbake {

/// A BC4 block holds one channel. BC5 is two of them, red first, and BC3 starts with one for alpha.
inline constexpr int kBc4BlockBytes = 8;

/// Encodes a row of 4x4 blocks as unsigned BC4, `stride` bytes apart, minimising the squared error of the exact
/// palette. A constant block gets the nearest 8-bit code.
void encode_bc4(const BlockRows& rows, int blocks, std::byte* out, size_t stride);

[[nodiscard]] BlockValues decode_bc4(const std::byte* block);

}  // namespace normbake
