#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/pack/packing.h"
#include "core/rows.h"

namespace normbake {

/// How long an encoder may search, where it has the choice.
enum class Effort { usual, thorough };

/// A GPU's way to store blocks of texels in a fixed number of bytes, and its codes in the containers.
struct BlockCodec {
  /// Encodes one row of blocks. Row `channel * block.height + y` of `texels` holds values in 0..1 for whole blocks.
  using Encode = void(const Rows<float>& texels, int blocks, Effort effort, std::byte* out);
  /// Gives block after block: its texels row by row, with their channels interleaved, in 0..1.
  /// False if some block's bits have no meaning.
  using Decode = bool(const std::byte* bytes, int blocks, float* texels);

  /// What it is written for.
  struct Holds {
    bool vector = false;   ///< the two values of one
    int least_values = 0;  ///< of anything else
    int most_values = 0;
  };

  /// How the Khronos Data Format Specification describes it.
  struct Descriptor {
    uint32_t model = 0;
    std::vector<uint32_t> sample_channels;  ///< one for each of a block's equal parts
  };

  std::string name;
  std::string choice;       ///< the value of the option `codec`, which codecs that hold different things may share
  bool is_default = false;  ///< for what it holds
  Holds holds;
  Size block{4, 4};
  int block_bytes = 0;
  ChannelSet channels;  ///< as `encode` takes them and `decode` gives them
  /// It keeps X and Y in other channels than red and green, which a file's format code does not tell.
  bool moves_channels = false;
  std::vector<uint32_t> dxgi;     ///< the usual one first; none if it is not used in DDS
  std::vector<uint32_t> four_cc;  ///< likewise
  std::vector<uint32_t> vulkan;   ///< the usual one first
  Descriptor descriptor;
  Encode* encode = nullptr;  ///< null if it is only read
  Decode* decode = nullptr;
  std::string absence;  ///< why this build can neither write nor read it, if so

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
