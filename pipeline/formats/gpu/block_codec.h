#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "core/pack/packing.h"

namespace normbake {

/// A GPU's way to store blocks of texels in a fixed number of bytes, and its codes in the containers.
struct BlockCodec {
  /// Encodes one row of blocks. Row `channel * block.height + y` of `texels` holds values in 0..1 for whole blocks.
  using Encode = void(const Rows<float>& texels, int blocks, std::byte* out);
  /// Gives one block's texels row by row, with their channels interleaved, in 0..1.
  using Decode = void(const std::byte* block, float* texels);

  /// How the Khronos Data Format Specification describes it.
  struct Descriptor {
    uint32_t model = 0;
    std::vector<uint32_t> sample_channels;  ///< one for each of a block's equal parts
  };

  std::string name;
  Size block;
  int block_bytes = 0;
  ChannelSet channels;
  std::vector<uint32_t> dxgi;     ///< the usual one first
  std::vector<uint32_t> four_cc;  ///< the usual one first
  uint32_t vulkan = 0;            ///< 0 if it is not used in KTX2
  Descriptor descriptor;
  Encode* encode = nullptr;  ///< null if it is only read
  Decode* decode = nullptr;

  [[nodiscard]] Size blocks_in(Size image) const {
    return {divide_up(image.width, block.width), divide_up(image.height, block.height)};
  }

  /// A packing as the encoder takes it: unquantised, and one channel after the other.
  [[nodiscard]] Packing input_packing(const Packing& packing) const {
    Packing input = padded(packing, std::span(&channels, 1));
    input.depth = Depth::f32;
    input.order = SampleOrder::by_channel;
    return input;
  }
};

/// The table of codecs.
[[nodiscard]] const std::vector<BlockCodec>& block_codecs();

}  // namespace normbake
