#include "core/blocks/bc5.h"
#include "pipeline/formats/gpu/block_codec.h"
#include "pipeline/formats/gpu/gpu_containers.h"

namespace normbake {
namespace {

void encode(const Rows<float>& texels, int blocks, std::byte* out) {
  const BlockRows red{texels[0], texels[1], texels[2], texels[3]};
  const BlockRows green{texels[4], texels[5], texels[6], texels[7]};
  encode_bc5(red, green, blocks, out);
}

void decode(const std::byte* block, float* texels) {
  const std::array<float, 16> red = decode_bc5_channel(block);
  const std::array<float, 16> green = decode_bc5_channel(block + kBc4BlockBytes);
  for (size_t i = 0; i < red.size(); ++i) {
    texels[2 * i] = red[i];
    texels[2 * i + 1] = green[i];
  }
}

}  // namespace

BlockCodec bc5_codec() {
  return {.name = "BC5",
          .block = {4, 4},
          .block_bytes = kBc5BlockBytes,
          .channels = kRg,
          .dxgi = {83, 82},  // unsigned, typeless
          .four_cc = {four_cc("ATI2"), four_cc("BC5U")},
          .vulkan = 141,
          .descriptor = {.model = 132, .sample_channels = {0, 1}},
          .encode = encode,
          .decode = decode};
}

}  // namespace normbake
