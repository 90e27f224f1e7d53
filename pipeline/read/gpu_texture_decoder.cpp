#include "pipeline/read/gpu_texture_decoder.h"

#include "core/bc5.h"
#include "pipeline/base/gpu_containers.h"
#include "pipeline/base/text.h"
#include "pipeline/read/raw_decoder.h"

namespace normbake {
namespace {

template <class T>
T read_struct(const File& file, uint64_t offset) {
  T value;
  file.read(offset, std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

class Bc5Decoder final : public Decoder {
 public:
  Bc5Decoder(File file, uint64_t offset, Size size, Metadata metadata)
      : file_(std::move(file)),
        offset_(offset),
        metadata_(std::move(metadata)),
        strip_bytes_(divide_up<size_t>(size.width, 4) * kBc5BlockBytes) {
    layout_ = {size, SampleType::f32, 2, {size.width, 4}};
    metadata_.channel_names = {"R", "G"};
    metadata_.max_value = 255;
    if (offset > file_.size() || file_.size() - offset < strip_bytes_ * divide_up(size.height, 4)) {
      throw Error(file_.name(), "the file ends before its pixels do; copy or export it again");
    }
  }

  [[nodiscard]] Metadata metadata() const override { return metadata_; }

  void read(const Rect& area, std::byte* out) override {
    const Bytes blocks(strip_bytes_);
    auto* samples = reinterpret_cast<float*>(out);
    for (int top = 0; top < area.height; top += 4) {
      file_.read(offset_ + (area.y + top) / 4 * strip_bytes_, {blocks.data(), blocks.size()});
      for (size_t half = 0; half < 2 * strip_bytes_ / kBc5BlockBytes; ++half) {
        const std::array<float, 16> values = decode_bc5_channel(blocks.data() + half * kBc5BlockBytes / 2);
        for (int index = 0; index < 16; ++index) {
          const int x = static_cast<int>(half / 2) * 4 + index % 4;
          const int y = top + index / 4;
          if (x < area.width && y < area.height)
            samples[2 * (static_cast<size_t>(y) * area.width + x) + half % 2] = values[index];
        }
      }
    }
  }

 private:
  File file_;
  uint64_t offset_;
  Metadata metadata_;
  size_t strip_bytes_;
};

/// One channel of 16 or 32 bits, as terrain tools export it. OpenImageIO would cut it to 8 bits, or refuse it.
std::optional<SampleType> dds_height_type(const DdsHeader& header, uint32_t dxgi_format) {
  constexpr uint32_t kDxgiR32Float = 41;
  constexpr uint32_t kDxgiR16Float = 54;
  constexpr uint32_t kDxgiR16Unorm = 56;
  constexpr uint32_t kD3dR16Float = 111;
  constexpr uint32_t kD3dR32Float = 114;
  if (dxgi_format == kDxgiR32Float || header.four_cc_code == kD3dR32Float) return SampleType::f32;
  if (dxgi_format == kDxgiR16Float || header.four_cc_code == kD3dR16Float) return SampleType::f16;
  const bool luminance = header.four_cc_code == 0 && header.bits_per_pixel == 16 && header.channel_masks[0] == 0xffff;
  return dxgi_format == kDxgiR16Unorm || luminance ? std::optional(SampleType::u16) : std::nullopt;
}

std::string ktx2_record(const File& file, const Ktx2Header& header) {
  std::string entries(std::min<uint32_t>(header.key_value_length, 1 << 16), '\0');
  file.read(header.key_value_offset, std::as_writable_bytes(std::span(entries)));
  for (size_t at = 0; at + 4 <= entries.size();) {
    uint32_t length = 0;
    std::memcpy(&length, &entries[at], sizeof length);
    const std::vector<std::string> pair = split(std::string_view(entries).substr(at + 4, length), '\0');
    if (pair.size() > 1 && pair[0] == kKtx2RecordKey) return pair[1];
    at += 4 + divide_up<size_t>(length, 4) * 4;
  }
  return {};
}

}  // namespace

std::unique_ptr<Decoder> open_plain_dds(const Path& path) {
  File file = File::for_reading(path);
  const auto header = read_struct<DdsHeader>(file, 0);
  const bool extended = header.four_cc_code == four_cc("DX10");
  const uint32_t dxgi_format = extended ? read_struct<DdsExtension>(file, sizeof header).dxgi_format : 0;
  const uint64_t offset = sizeof header + (extended ? sizeof(DdsExtension) : 0);
  const Size size = checked_size(path, header.width, header.height);
  Metadata metadata{.format = "DDS",
                    .description = {header.reserved.begin(), std::ranges::find(header.reserved, '\0')}};
  for (const auto& [full, abbreviated] : kDdsAbbreviations)
    metadata.description = replace_all(metadata.description, abbreviated, full);

  if (dxgi_format == kDxgiBc5Unorm || header.four_cc_code == four_cc("ATI2") ||
      header.four_cc_code == four_cc("BC5U")) {
    return std::make_unique<Bc5Decoder>(std::move(file), offset, size, std::move(metadata));
  }
  if (const auto type = dds_height_type(header, dxgi_format))
    return open_samples(std::move(file), offset, size, 1, {*type}, std::move(metadata));
  if (header.four_cc_code != 0 || header.channel_masks != kDdsRgbaMasks) return nullptr;
  return open_samples(std::move(file), offset, size, 4, {SampleType::u8}, std::move(metadata));
}

std::unique_ptr<Decoder> open_ktx2(const Path& path) {
  File file = File::for_reading(path);
  const auto header = read_struct<Ktx2Header>(file, 0);
  const uint32_t format = header.vk_format;
  if (header.supercompression != 0 || (format != kVkBc5Unorm && format != kVkRg8Unorm && format != kVkRgba8Unorm)) {
    throw Error(path, "of KTX2, only BC5, RG8 and RGBA8 without supercompression can be read; convert it to PNG");
  }
  const uint64_t offset = read_struct<Ktx2Level>(file, sizeof header).offset;
  const Size size = checked_size(path, header.width, header.height);
  Metadata metadata{.format = "KTX2", .description = ktx2_record(file, header)};
  if (format == kVkBc5Unorm) return std::make_unique<Bc5Decoder>(std::move(file), offset, size, std::move(metadata));
  if (format == kVkRg8Unorm) metadata.channel_names = {"R", "G"};
  return open_samples(std::move(file), offset, size, format == kVkRg8Unorm ? 2 : 4, {SampleType::u8},
                      std::move(metadata));
}

}  // namespace normbake
