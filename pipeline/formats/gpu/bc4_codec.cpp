#include <algorithm>

#include "core/blocks/bc5.h"
#include "pipeline/formats/gpu/block_codec.h"
#include "pipeline/formats/gpu/gpu_containers.h"

namespace normbake {
namespace {

void decode(const std::byte* block, float* texels) { std::ranges::copy(decode_bc5_channel(block), texels); }

}  // namespace

BlockCodec bc4_codec() {
  return {.name = "BC4",
          .block = {4, 4},
          .block_bytes = kBc4BlockBytes,
          .channels = kGrey,
          .dxgi = {80, 79},  // unsigned, typeless
          .four_cc = {four_cc("ATI1"), four_cc("BC4U")},
          .decode = decode};
}

}  // namespace normbake
