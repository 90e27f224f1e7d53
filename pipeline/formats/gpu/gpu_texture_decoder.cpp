#include "pipeline/formats/gpu/gpu_texture_decoder.h"

#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/pixel_rows.h"
#include "pipeline/formats/raw/raw_decoder.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

class BlockDecoder final : public Decoder {
 public:
  BlockDecoder(File file, uint64_t offset, Size size, const BlockCodec& codec, Metadata metadata)
      : file_(std::move(file)),
        offset_(offset),
        codec_(codec),
        metadata_(std::move(metadata)),
        strip_bytes_(static_cast<size_t>(codec.blocks_in(size).width) * codec.block_bytes) {
    layout_ = {.size = size,
               .type = SampleType::f32,
               .channels = codec.channels.count(),
               .block = {size.width, codec.block.height}};
    metadata_.channel_names = usual_channel_names(layout_.channels);
    if (codec.channels == kRg) metadata_.channel_names = {"R", "G"};
    metadata_.max_value = 255;
    if (offset > file_.size() || file_.size() - offset < strip_bytes_ * codec.blocks_in(size).height) {
      throw Error(file_.name(), "the file ends before its pixels do; copy or export it again");
    }
  }

  [[nodiscard]] Metadata metadata() const override { return metadata_; }

  void read(const Rect& area, std::byte* out) override {
    const Bytes strip(strip_bytes_);
    const Size block = codec_.block;
    const size_t channels = layout_.channels;
    std::vector<float> texels(block.pixels() * channels);
    auto* samples = reinterpret_cast<float*>(out);
    for (int top = 0; top < area.height; top += block.height) {
      file_.read(offset_ + (area.y + top) / block.height * strip_bytes_, {strip.data(), strip.size()});
      const int rows = std::min(block.height, area.height - top);
      const std::byte* bytes = strip.data();
      for (int left = 0; left < area.width; left += block.width, bytes += codec_.block_bytes) {
        codec_.decode(bytes, texels.data());
        const int columns = std::min(block.width, area.width - left);
        for (int y = 0; y < rows; ++y) {
          const size_t first_pixel = static_cast<size_t>(top + y) * area.width + left;
          std::copy_n(&texels[channels * y * block.width], channels * columns, samples + channels * first_pixel);
        }
      }
    }
  }

 private:
  File file_;
  uint64_t offset_;
  const BlockCodec& codec_;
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

/// Null if no codec has this code.
const BlockCodec* find_codec(uint32_t vulkan) {
  const auto found = std::ranges::find(block_codecs(), vulkan, &BlockCodec::vulkan);
  return vulkan == 0 || found == block_codecs().end() ? nullptr : &*found;
}

Error unreadable_ktx2(const Path& path) {
  std::string names;
  for (const BlockCodec& codec : block_codecs()) {
    if (codec.vulkan != 0) names += codec.name + ", ";
  }
  return {path, "of KTX2, only " + names + "R8, RG8 and RGBA8 without supercompression can be read; convert it to PNG"};
}

}  // namespace

std::unique_ptr<Decoder> open_blocks(File file, uint64_t offset, Size size, const BlockCodec& codec,
                                     Metadata metadata) {
  return std::make_unique<BlockDecoder>(std::move(file), offset, size, codec, std::move(metadata));
}

std::unique_ptr<Decoder> open_ktx2(const Path& path) {
  File file = File::for_reading(path);
  const auto header = read_struct<Ktx2Header>(file, 0);
  const BlockCodec* codec = find_codec(header.vk_format);
  const auto* plain = std::ranges::find(kKtx2PlainFormats, header.vk_format, &Ktx2PlainFormat::vulkan);
  const bool is_known = codec != nullptr || plain != kKtx2PlainFormats.end();
  if (header.supercompression != 0 || !is_known) throw unreadable_ktx2(path);

  const uint64_t offset = read_struct<Ktx2Level>(file, sizeof header).offset;
  const Size size = checked_size(path, header.width, header.height);
  Metadata metadata{.format = "KTX2", .description = ktx2_record(file, header)};
  if (codec != nullptr) return open_blocks(std::move(file), offset, size, *codec, std::move(metadata));
  if (plain->channels == 2) metadata.channel_names = {"R", "G"};
  return open_samples(std::move(file), offset, size, plain->channels, {SampleType::u8}, std::move(metadata));
}

}  // namespace normbake
