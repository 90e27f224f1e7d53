#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/gpu/gpu_texture_encoder.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

constexpr uint32_t kRequiredFlags = 0x1007;  // caps, height, width, pixel format
constexpr uint32_t kFlagPitch = 0x8;
constexpr uint32_t kFlagMipCount = 0x20000;
constexpr uint32_t kFlagLinearSize = 0x80000;
constexpr uint32_t kPixelsFourCc = 0x4;
constexpr uint32_t kPixelsRgba = 0x41;
constexpr uint32_t kCapsTexture = 0x1000;
constexpr uint32_t kCapsComplexWithMips = 0x400008;

}  // namespace

std::unique_ptr<Encoder> make_dds_encoder(OutputFile& file, const OutputLayout& layout) {
  const bool bc5 = GpuTextureEncoder::is_bc5(layout);
  const bool mips = layout.levels > 1;
  DdsHeader header;
  header.flags = kRequiredFlags | (mips ? kFlagMipCount : 0) | (bc5 ? kFlagLinearSize : kFlagPitch);
  header.width = layout.size.width;
  header.height = layout.size.height;
  header.pitch_or_linear_size = bc5 ? GpuTextureEncoder::level_bytes(layout, 0) : 4 * layout.size.width;
  header.mip_count = layout.levels;
  header.caps[0] = kCapsTexture | (mips ? kCapsComplexWithMips : 0);
  header.pixel_flags = bc5 ? kPixelsFourCc : kPixelsRgba;
  // The DX10 header, because readers disagree about which half of an "ATI2" block is red.
  header.four_cc_code = bc5 ? four_cc("DX10") : 0;
  header.bits_per_pixel = bc5 ? 0 : 32;
  if (!bc5) header.channel_masks = kDdsRgbaMasks;

  std::string record = layout.description.substr(0, layout.description.find(" globe="));
  for (const auto& [full, abbreviated] : kDdsAbbreviations) record = replace_all(record, full, abbreviated);
  record.copy(header.reserved.data(), header.reserved.size());

  Bytes head;
  append_struct(header, head);
  if (bc5) append_struct(DdsExtension{}, head);
  file.append(head.view());

  std::vector<uint64_t> offsets{head.size()};
  for (int level = 0; level + 1 < layout.levels; ++level)
    offsets.push_back(offsets.back() + GpuTextureEncoder::level_bytes(layout, level));
  return std::make_unique<GpuTextureEncoder>(file, layout, std::move(offsets));
}

}  // namespace normbake
