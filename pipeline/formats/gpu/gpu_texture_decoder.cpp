#include "pipeline/formats/gpu/gpu_texture_decoder.h"

#include "core/blocks/bc5.h"
#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/pixel_rows.h"
#include "pipeline/formats/raw/raw_decoder.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

constexpr size_t kBc4BlockBytes = kBc5BlockBytes / 2;

class Bc4Decoder final : public Decoder {
 public:
  Bc4Decoder(File file, uint64_t offset, Size size, int channels, Metadata metadata)
      : file_(std::move(file)),
        offset_(offset),
        metadata_(std::move(metadata)),
        strip_bytes_(divide_up<size_t>(size.width, 4) * channels * kBc4BlockBytes) {
    layout_ = {size, SampleType::f32, channels, {size.width, 4}};
    metadata_.channel_names = channels == 1 ? usual_channel_names(1) : std::vector<std::string>{"R", "G"};
    metadata_.max_value = 255;
    if (offset > file_.size() || file_.size() - offset < strip_bytes_ * divide_up(size.height, 4)) {
      throw Error(file_.name(), "the file ends before its pixels do; copy or export it again");
    }
  }

  [[nodiscard]] Metadata metadata() const override { return metadata_; }

  void read(const Rect& area, std::byte* out) override {
    const Bytes blocks(strip_bytes_);
    const size_t channels = layout_.channels;
    auto* samples = reinterpret_cast<float*>(out);
    for (int top = 0; top < area.height; top += 4) {
      file_.read(offset_ + (area.y + top) / 4 * strip_bytes_, {blocks.data(), blocks.size()});
      for (size_t block = 0; block < strip_bytes_ / kBc4BlockBytes; ++block) {
        const std::array<float, 16> values = decode_bc5_channel(blocks.data() + block * kBc4BlockBytes);
        for (int index = 0; index < 16; ++index) {
          const int x = static_cast<int>(block / channels) * 4 + index % 4;
          const int y = top + index / 4;
          if (x < area.width && y < area.height)
            samples[channels * (static_cast<size_t>(y) * area.width + x) + block % channels] = values[index];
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

std::unique_ptr<Decoder> open_bc4_channels(File file, uint64_t offset, Size size, int channels, Metadata metadata) {
  return std::make_unique<Bc4Decoder>(std::move(file), offset, size, channels, std::move(metadata));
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
  if (format == kVkBc5Unorm) return open_bc4_channels(std::move(file), offset, size, 2, std::move(metadata));
  if (format == kVkRg8Unorm) metadata.channel_names = {"R", "G"};
  return open_samples(std::move(file), offset, size, format == kVkRg8Unorm ? 2 : 4, {SampleType::u8},
                      std::move(metadata));
}

}  // namespace normbake
