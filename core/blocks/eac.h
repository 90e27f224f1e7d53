#pragma once

#include <cstddef>

#include "core/blocks/block.h"

namespace normbake {

/// An EAC block holds one channel of eleven bits. R11 is one of them, and RG11 two, red first.
inline constexpr int kEacBlockBytes = 8;

/// Encodes a row of 4x4 blocks as unsigned EAC, `stride` bytes apart, minimising the absolute error.
/// A constant block gets the nearest 11-bit code.
void encode_eac(const BlockRows& rows, int blocks, std::byte* out, size_t stride);

[[nodiscard]] BlockValues decode_eac(const std::byte* block);

}  // namespace normbake
