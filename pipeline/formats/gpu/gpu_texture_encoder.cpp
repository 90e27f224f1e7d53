#include "pipeline/formats/gpu/gpu_texture_encoder.h"

#include "pipeline/formats/strip_compressor.h"

namespace normbake {
namespace {

/// Rows reach a codec as floats, so the packer lets values pass that the blocks cannot hold.
void check_range(const PackedChannel& channel, std::span<const float> values) {
  constexpr float kRounding = 1e-6F;
  if (channel.plane == nullptr || channel.plane->always_fits || channel.clamped) return;
  const auto is_outside = [](float value) { return value < -kRounding || value > 1 + kRounding; };
  if (std::ranges::none_of(values, is_outside)) return;
  throw Error("a " + std::string(channel.plane->name) +
              " lies outside 0..1; give 'stretch', or write EXR or TIFF with 'depth: float'");
}

/// Gets its rows in the codec's `input_packing`.
class BlockCompressor final : public StripCompressor {
 public:
  BlockCompressor(const OutputLayout& layout, const BlockCodec& codec)
      : StripCompressor(layout, codec.block.height),
        codec_(codec),
        texels_(layout.size.width + codec.block.width - 1, codec.channels.count() * codec.block.height) {}

 private:
  void compress(const Strip& strip, Chunks& out) override {
    // Blocks that hang over the border repeat the last row and column.
    const int width = strip.size.width;
    const size_t channel_bytes = width * sizeof(float);
    for (int y = 0; y < codec_.block.height; ++y) {
      const ByteSpan row = strip.row(std::min(y, strip.size.height - 1));
      for (int channel = 0; channel < codec_.channels.count(); ++channel) {
        float* texels = texels_[channel * codec_.block.height + y];
        std::memcpy(texels, row.data() + channel * channel_bytes, channel_bytes);
        check_range(layout_.packing.channels[channel], {texels, texels + width});
        std::fill_n(texels + width, codec_.block.width - 1, texels[width - 1]);
      }
    }
    const int blocks = codec_.blocks_in(strip.size).width;
    const Effort effort = layout_.compression == Compression::small ? Effort::thorough : Effort::usual;
    codec_.encode(texels_, blocks, effort, out.bytes.extend(static_cast<size_t>(blocks) * codec_.block_bytes));
    out.close(strip.level, 0, strip.y);
  }

  const BlockCodec& codec_;
  Rows<float> texels_;
};

class PlacingEncoder final : public GpuTextureEncoder {
 public:
  PlacingEncoder(OutputFile& file, const OutputLayout& layout, std::vector<uint64_t> level_offsets)
      : GpuTextureEncoder(layout), file_(file), next_offsets_(std::move(level_offsets)) {}

  void finish() override {}

 private:
  void add(int level, ByteSpan bytes) override {
    file_.write_at(next_offsets_[level], bytes);
    next_offsets_[level] += bytes.size();
  }

  OutputFile& file_;
  std::vector<uint64_t> next_offsets_;
};

}  // namespace

uint64_t texture_level_bytes(const OutputLayout& layout, int level) {
  const Size size = mip_size(layout.size, level);
  if (layout.codec == nullptr) return size.pixels() * layout.packing.pixel_bytes();
  return layout.codec->blocks_in(size).pixels() * layout.codec->block_bytes;
}

std::unique_ptr<Compressor> GpuTextureEncoder::make_compressor() const {
  if (layout_.codec == nullptr) return std::make_unique<StripCompressor>(layout_, 4);
  return std::make_unique<BlockCompressor>(layout_, *layout_.codec);
}

void GpuTextureEncoder::append(const Chunks& chunks) {
  // Neighbouring chunks of one level are taken as one.
  auto first = chunks.list.begin();
  while (first != chunks.list.end()) {
    const int level = first->level;
    const auto end = std::find_if(first, chunks.list.end(), [&](const auto& chunk) { return chunk.level != level; });
    add(level, chunks.bytes.view().subspan(first->begin, std::prev(end)->end - first->begin));
    first = end;
  }
}

std::unique_ptr<Encoder> make_placing_encoder(OutputFile& file, const OutputLayout& layout,
                                              std::vector<uint64_t> level_offsets) {
  return std::make_unique<PlacingEncoder>(file, layout, std::move(level_offsets));
}

}  // namespace normbake
