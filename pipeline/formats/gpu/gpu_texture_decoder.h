#pragma once

#include "pipeline/formats/decoder.h"
#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

/// The bytes of a texture's top level.
class LevelBytes {
 public:
  virtual ~LevelBytes() = default;
  virtual void read(uint64_t offset, std::span<std::byte> out) = 0;

  Path path;
  uint64_t size = 0;           ///< as far as the file shows before they are read
  bool forward_only = false;   ///< as in `PixelLayout`
  uint64_t decoder_bytes = 0;  ///< likewise
};

/// All of a file from `offset` on.
[[nodiscard]] std::unique_ptr<LevelBytes> stored_level(File file, uint64_t offset);

/// The codec that has `code` in its list `codes`, or null. `description` is the file's record, if it has one.
[[nodiscard]] const BlockCodec* codec_of_file(std::vector<uint32_t> BlockCodec::*codes, uint32_t code,
                                              std::string_view description);

/// Blocks are decoded to floats, as a GPU does, not to 8 bits.
[[nodiscard]] std::unique_ptr<Decoder> open_blocks(std::unique_ptr<LevelBytes> level, Size size,
                                                   const BlockCodec& codec, Metadata metadata);

/// Tightly packed rows of samples.
[[nodiscard]] std::unique_ptr<Decoder> open_texels(std::unique_ptr<LevelBytes> level, Size size, int channels,
                                                   SampleType type, Metadata metadata);

}  // namespace normbake
