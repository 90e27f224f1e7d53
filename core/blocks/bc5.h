#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace normbake {

/// A BC5 block is two BC4 blocks: red, then green.
inline constexpr int kBc4BlockBytes = 8;
inline constexpr int kBc5BlockBytes = 2 * kBc4BlockBytes;

/// Four rows of one channel, with values in 0..1. Each may be read `kRowSlack` values past its last block.
using BlockRows = std::array<const float*, 4>;

/// Encodes a row of 4x4 blocks as unsigned BC5, minimising the squared error of the exact palette.
/// A channel that is constant over a block gets the nearest 8-bit code.
void encode_bc5(const BlockRows& red, const BlockRows& green, int blocks, std::byte* out);

/// The 16 values (0..1, row by row) of one channel's eight bytes, as the format defines them.
[[nodiscard]] std::array<float, 16> decode_bc5_channel(const std::byte* bytes);

}  // namespace normbake
