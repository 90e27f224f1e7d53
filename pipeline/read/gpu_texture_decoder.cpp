#include "pipeline/read/gpu_texture_decoder.h"

#include "core/bc5.h"
#include "pipeline/base/gpu_containers.h"
#include "pipeline/base/text.h"

namespace normbake {
namespace {

template <class T>
T read_struct(const File& file, uint64_t offset) {
  T value;
  file.read(offset, std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

class GpuTextureDecoder final : public Decoder {
 public:
  GpuTextureDecoder(File file, uint64_t offset, Size size, uint32_t vk_format, Metadata metadata)
      : file_(std::move(file)), offset_(offset), bc5_(vk_format == kVkBc5Unorm), metadata_(std::move(metadata)) {
    layout_ = {
        size, bc5_ ? SampleType::f32 : SampleType::u8, vk_format == kVkRgba8Unorm ? 4 : 2, {size.width, bc5_ ? 4 : 1}};
    metadata_.channel_names = usual_channel_names(4);
    metadata_.channel_names.resize(layout_.channels);
    strip_bytes_ = bc5_ ? divide_up<size_t>(size.width, 4) * kBc5BlockBytes : size.width * layout_.pixel_bytes();
    if (offset > file_.size() || file_.size() - offset < strip_bytes_ * divide_up(size.height, layout_.block.height)) {
      throw Error(file_.name(), "the file ends before its pixels do; copy or export it again");
    }
  }

  [[nodiscard]] Metadata metadata() const override { return metadata_; }

  void read(const Rect& area, std::byte* out) override {
    if (!bc5_) return file_.read(offset_ + area.y * strip_bytes_, {out, area.height * strip_bytes_});
    Bytes blocks(strip_bytes_);
    for (int top = 0; top < area.height; top += 4) {
      file_.read(offset_ + (area.y + top) / 4 * strip_bytes_, {blocks.data(), blocks.size()});
      for (size_t half = 0; half < 2 * strip_bytes_ / kBc5BlockBytes; ++half) {
        const std::array<float, 16> values = decode_bc5_channel(blocks.data() + half * kBc5BlockBytes / 2);
        for (int index = 0; index < 16; ++index) {
          const int x = static_cast<int>(half / 2) * 4 + index % 4;
          const int y = top + index / 4;
          const size_t sample = 2 * (static_cast<size_t>(y) * area.width + x) + half % 2;
          if (x < area.width && y < area.height)
            std::memcpy(out + sample * sizeof(float), &values[index], sizeof(float));
        }
      }
    }
  }

 private:
  File file_;
  uint64_t offset_;
  bool bc5_;
  Metadata metadata_;
  size_t strip_bytes_ = 0;
};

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
  const bool bc5 = extended ? read_struct<DdsExtension>(file, sizeof header).dxgi_format == kDxgiBc5Unorm
                            : header.four_cc_code == four_cc("ATI2") || header.four_cc_code == four_cc("BC5U");
  if (!bc5 && (header.four_cc_code != 0 || header.channel_masks != kDdsRgbaMasks)) return nullptr;

  std::string record(header.reserved.begin(), std::ranges::find(header.reserved, '\0'));
  for (const auto& [full, abbreviated] : kDdsAbbreviations) record = replace_all(record, abbreviated, full);
  return std::make_unique<GpuTextureDecoder>(std::move(file), sizeof header + (extended ? sizeof(DdsExtension) : 0),
                                             checked_size(path, header.width, header.height),
                                             bc5 ? kVkBc5Unorm : kVkRgba8Unorm,
                                             Metadata{.format = "DDS", .description = record});
}

std::unique_ptr<Decoder> open_ktx2(const Path& path) {
  File file = File::for_reading(path);
  const auto header = read_struct<Ktx2Header>(file, 0);
  const uint32_t format = header.vk_format;
  if (header.supercompression != 0 || (format != kVkBc5Unorm && format != kVkRg8Unorm && format != kVkRgba8Unorm)) {
    throw Error(path, "of KTX2, only BC5, RG8 and RGBA8 without supercompression can be read; convert it to PNG");
  }
  const uint64_t offset = read_struct<Ktx2Level>(file, sizeof header).offset;
  Metadata metadata{.format = "KTX2", .description = ktx2_record(file, header)};
  return std::make_unique<GpuTextureDecoder>(std::move(file), offset, checked_size(path, header.width, header.height),
                                             format, std::move(metadata));
}

}  // namespace normbake
