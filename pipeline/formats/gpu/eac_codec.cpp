#include "core/blocks/eac.h"
#include "pipeline/formats/gpu/channel_blocks.h"

namespace normbake {
namespace {

constexpr uint32_t kModelEtc2 = 161;

}  // namespace

BlockCodec eac_r11_codec() {
  return {.name = "EAC R11",
          .choice = "eac",
          .holds = {.least_values = 1, .most_values = 1},
          .block_bytes = kEacBlockBytes,
          .channels = kGrey,
          .vulkan = {153},
          .descriptor = {.model = kModelEtc2, .sample_channels = {0}},
          .encode = encode_channels<encode_eac, 1>,
          .decode = decode_channels<decode_eac, 1>};
}

BlockCodec eac_rg11_codec() {
  return {.name = "EAC RG11",
          .choice = "eac",
          .holds = {.vector = true, .least_values = 2, .most_values = 2},
          .block_bytes = 2 * kEacBlockBytes,
          .channels = kRg,
          .vulkan = {155},
          .descriptor = {.model = kModelEtc2, .sample_channels = {0, 1}},
          .encode = encode_channels<encode_eac, 2>,
          .decode = decode_channels<decode_eac, 2>};
}

}  // namespace normbake
