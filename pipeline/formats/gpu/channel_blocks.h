#pragma once

// Codecs whose blocks are one or two parts of eight bytes, each for one channel.

#include "core/blocks/block.h"
#include "pipeline/formats/gpu/block_codec.h"

namespace normbake {

inline constexpr size_t kChannelBlockBytes = 8;

/// One channel of what a `BlockCodec::Encode` gets.
[[nodiscard]] inline BlockRows rows_of_channel(const Rows<float>& texels, int channel) {
  return {texels[4 * channel], texels[4 * channel + 1], texels[4 * channel + 2], texels[4 * channel + 3]};
}

/// Stores one block's channels as a `BlockCodec::Decode` gives them, and returns where the next block's go.
template <size_t kChannels>
float* interleave(const std::array<BlockValues, kChannels>& channels, float* texels) {
  for (size_t index = 0; index < channels[0].size(); ++index) {
    for (const BlockValues& channel : channels) *texels++ = channel[index];
  }
  return texels;
}

template <auto kEncodeChannel, size_t kChannels>
void encode_channels(const Rows<float>& texels, int blocks, Effort /*effort*/, std::byte* out) {
  for (size_t channel = 0; channel < kChannels; ++channel) {
    kEncodeChannel(rows_of_channel(texels, static_cast<int>(channel)), blocks, out + channel * kChannelBlockBytes,
                   kChannels * kChannelBlockBytes);
  }
}

template <auto kDecodeChannel, size_t kChannels>
bool decode_channels(const std::byte* bytes, int blocks, float* texels) {
  for (int block = 0; block < blocks; ++block) {
    std::array<BlockValues, kChannels> channels{};
    for (BlockValues& channel : channels) {
      channel = kDecodeChannel(bytes);
      bytes += kChannelBlockBytes;
    }
    texels = interleave(channels, texels);
  }
  return true;
}

}  // namespace normbake
