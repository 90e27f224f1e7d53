#include "core/blocks/bc4.h"
#include "pipeline/formats/gpu/channel_blocks.h"
#include "pipeline/formats/gpu/gpu_containers.h"

namespace normbake {

BlockCodec bc5_codec() {
  return {.name = "BC5",
          .choice = "bc5",
          .is_default = true,
          .holds = {.vector = true, .least_values = 2, .most_values = 2},
          .block_bytes = 2 * kBc4BlockBytes,
          .channels = kRg,
          .dxgi = {83, 82},  // unsigned, typeless
          .four_cc = {four_cc("ATI2"), four_cc("BC5U"), four_cc("A2XY")},
          .vulkan = {141},
          .descriptor = {.model = 132, .sample_channels = {0, 1}},
          .encode = encode_channels<encode_bc4, 2>,
          .decode = decode_channels<decode_bc4, 2>};
}

}  // namespace normbake
