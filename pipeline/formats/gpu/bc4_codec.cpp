#include "core/blocks/bc4.h"
#include "pipeline/formats/gpu/channel_blocks.h"
#include "pipeline/formats/gpu/gpu_containers.h"

namespace normbake {

BlockCodec bc4_codec() {
  return {.name = "BC4",
          .choice = "bc4",
          .is_default = true,
          .holds = {.least_values = 1, .most_values = 1},
          .block_bytes = kBc4BlockBytes,
          .channels = kGrey,
          .dxgi = {80, 79},  // unsigned, typeless
          .four_cc = {four_cc("ATI1"), four_cc("BC4U")},
          .vulkan = {139},
          .descriptor = {.model = 131, .sample_channels = {0}},
          .encode = encode_channels<encode_bc4, 1>,
          .decode = decode_channels<decode_bc4, 1>};
}

}  // namespace normbake
