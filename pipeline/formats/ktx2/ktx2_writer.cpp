#include "core/blocks/bc5.h"
#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/gpu/gpu_texture_encoder.h"

namespace normbake {
namespace {

/// The basic block of the Khronos Data Format Specification 1.3, behind its total size.
void append_format_descriptor(const OutputLayout& layout, Bytes& out) {
  constexpr uint32_t kModelRgb = 1;
  constexpr uint32_t kModelBc5 = 132;
  constexpr uint32_t kPrimariesUnspecified = 0;  // these are vectors, not colours
  constexpr uint32_t kTransferLinear = 1;
  constexpr uint32_t kAlphaChannel = 15;
  const bool bc5 = GpuTextureEncoder::is_bc5(layout);
  const auto samples = static_cast<uint32_t>(layout.packing.channels());
  const uint32_t bits = bc5 ? 64 : 8;
  const uint32_t block_bytes = 24 + 16 * samples;
  append_struct(
      std::array<uint32_t, 7>{block_bytes + 4, 0, 2U | block_bytes << 16U,
                              (bc5 ? kModelBc5 : kModelRgb) | kPrimariesUnspecified << 8U | kTransferLinear << 16U,
                              bc5 ? 0x0303U : 0U, samples * bits / 8, 0},
      out);
  for (uint32_t k = 0; k < samples; ++k) {
    const uint32_t channel = k == 3 ? kAlphaChannel : k;
    append_struct(
        std::array<uint32_t, 4>{k * bits | (bits - 1) << 16U | channel << 24U, 0, 0, bc5 ? 0xffffffffU : 255U}, out);
  }
}

void append_key_value(std::string_view key, std::string_view value, Bytes& out) {
  std::string entry = std::string(key) + '\0' + std::string(value) + '\0';
  append_struct(static_cast<uint32_t>(entry.size()), out);
  entry.resize(divide_up<size_t>(entry.size(), 4) * 4);
  out.append(bytes_of(entry));
}

}  // namespace

std::unique_ptr<Encoder> make_ktx2_encoder(OutputFile& file, const OutputLayout& layout) {
  const bool bc5 = GpuTextureEncoder::is_bc5(layout);
  Bytes descriptor;
  append_format_descriptor(layout, descriptor);
  Bytes key_values;  // sorted by key
  append_key_value("KTXorientation", "rd", key_values);
  append_key_value("KTXwriter", "normbake", key_values);
  append_key_value(kKtx2RecordKey, layout.description, key_values);

  Ktx2Header header;
  kKtx2Identifier.copy(header.identifier.data(), header.identifier.size());
  header.vk_format = bc5 ? kVkBc5Unorm : layout.packing.channels() == 2 ? kVkRg8Unorm : kVkRgba8Unorm;
  header.width = layout.size.width;
  header.height = layout.size.height;
  header.level_count = layout.levels;
  header.descriptor_offset = sizeof header + layout.levels * sizeof(Ktx2Level);
  header.descriptor_length = descriptor.size();
  header.key_value_offset = header.descriptor_offset + header.descriptor_length;
  header.key_value_length = key_values.size();

  // The smallest level comes first in the file, and the largest first in the index.
  const uint64_t alignment = bc5 ? kBc5BlockBytes : 4;
  std::vector<uint64_t> offsets(layout.levels);
  uint64_t end = header.key_value_offset + header.key_value_length;
  for (int level = layout.levels - 1; level >= 0; --level) {
    offsets[level] = divide_up(end, alignment) * alignment;
    end = offsets[level] + GpuTextureEncoder::level_bytes(layout, level);
  }
  Bytes head;
  append_struct(header, head);
  for (int level = 0; level < layout.levels; ++level) {
    const uint64_t bytes = GpuTextureEncoder::level_bytes(layout, level);
    append_struct(Ktx2Level{offsets[level], bytes, bytes}, head);
  }
  head.append(descriptor.view());
  head.append(key_values.view());
  file.append(head.view());
  return std::make_unique<GpuTextureEncoder>(file, layout, std::move(offsets));
}

}  // namespace normbake
